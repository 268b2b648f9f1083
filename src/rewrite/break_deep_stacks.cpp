#include <algorithm>

#include "plan/plan_walk.h"
#include "rewrite/passes.h"

namespace skep {
namespace {

constexpr int kMaxStack = 10;

// `height` becomes the most groupings and windows on any one path down the result.
PlanPtr Break(const PlanPtr& plan, int& height, ColumnIds& ids) {
  height = 0;
  PlanPtr result = MapChildren(plan, [&](const PlanPtr& child) {
    int child_height = 0;
    PlanPtr broken = Break(child, child_height, ids);
    height = std::max(height, child_height);
    return broken;
  });
  if (!result->As<Aggregate>() && !result->As<Window>()) return result;
  if (++height < kMaxStack || result->output.empty() || !OuterColumns(result).empty())
    return result;
  height = 0;
  return ShareAs(MakeProject(result, RefsTo(result->output), ids), result->output);
}

}  // namespace

PlanPtr BreakDeepStacks(const PlanPtr& plan, RewriteContext& context) {
  int height = 0;
  return Break(plan, height, context.ids);
}

}  // namespace skep
