#pragma once

// Expressions that pack several keys into one BINARY that sorts as they do, and take them out
// again.

#include <vector>

#include "plan/plan.h"

namespace skep {

std::vector<SortKey> Ascending(const std::vector<ExprPtr>& exprs);

bool CanPack(const std::vector<SortKey>& keys);
// The directions of the keys and then the keys, as the functions of sort_bytes.h take them.
std::vector<ExprPtr> SortArguments(const std::vector<SortKey>& keys);
ExprPtr PackKeys(const std::vector<SortKey>& keys, const Environment& environment);

// Adds to `plan` a column that holds the keys in `packed`, and gives an expression for each.
std::vector<ExprPtr> UnpackKeys(PlanPtr& plan, ExprPtr packed, const std::vector<SortKey>& keys,
                                ColumnIds& ids, const Environment& environment);

}  // namespace skep
