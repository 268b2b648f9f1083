#pragma once

#include <functional>
#include <vector>

#include "plan/plan.h"
#include "plan/row_estimate.h"

namespace skep {

struct RewriteContext {
  const Environment& environment;
  ColumnIds& ids;
  FileLister& files;
  // For a Scan whose files are resolved. Without it, the passes that depend on sizes do nothing.
  std::function<RowEstimate(const PlanPtr&)> estimate;
};

// Who takes a plan's rows, which decides how much of their order is paid for.
enum class Audience {
  Reader,  // Printed: the order that Hive would show on one reducer.
  File,    // Written: only an order that the query asks for.
};

// Turns the analyzer's plans for one statement, which may have Shared inputs in common, into plans
// that an engine can run. Each keeps its output columns.
std::vector<PlanPtr> Rewrite(std::vector<PlanPtr> plans, Audience audience,
                             RewriteContext& context);

}  // namespace skep
