#pragma once

#include <vector>

#include "plan/plan.h"

namespace skep {

// One mention of a table or view in FROM. A plan has views expanded, and this says where they were.
struct NamedSource {
  TablePtr table;
  Span span;  // Within the text that mentions it, which may be a view's.
  PlanPtr plan;
  std::vector<ColumnId> view_columns;  // What `plan` gives for each of a view's own columns.
};

}  // namespace skep
