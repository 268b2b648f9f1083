// DuckDB compares all pairs of rows in a FULL JOIN unless every term is a comparison of the two
// sides. It has no such limit for a LEFT JOIN, nor for the anti join that finds the rest of the
// rows.

#include "plan/join_terms.h"
#include "plan/plan_walk.h"
#include "rewrite/passes.h"

namespace skep {
namespace {

// Another reading of stored rows. `renamed` learns what their columns are called in it.
PlanPtr ReadAgain(const PlanPtr& stored, ColumnMap& renamed, ColumnIds& ids) {
  Schema output = stored->output;
  for (PlanColumn& column : output) {
    const ColumnId before = std::exchange(column.id, ids.Next());
    renamed[before] = column.Ref();
  }
  return ShareAs(stored, std::move(output));
}

PlanPtr Split(const Plan& plan, ColumnIds& ids) {
  const auto join = [&](Join::Kind kind, size_t first) {
    ColumnMap renamed;
    const PlanPtr kept = ReadAgain(plan.inputs[first], renamed, ids);
    const PlanPtr other = ReadAgain(plan.inputs[1 - first], renamed, ids);
    return MakeJoin(kept, other, {kind, Substitute(plan.As<Join>()->condition, renamed)});
  };
  const PlanPtr unmatched = join(Join::Kind::Anti, 1);
  std::vector<ExprPtr> padded;
  for (const PlanColumn& column : plan.inputs[0]->output) {
    padded.push_back(MakeLiteral({}, column.type));
  }
  for (const PlanColumn& column : unmatched->output) padded.push_back(column.Ref());

  Schema both = plan.output;
  for (PlanColumn& column : both) column.id = ids.Next();
  Project restore{RefsTo(both)};
  const PlanPtr rows = MakePlan(
      SetOperation{}, {join(Join::Kind::Left, 0), MakeProject(unmatched, std::move(padded), ids)},
      std::move(both));
  return MakePlan(std::move(restore), {rows}, plan.output);
}

}  // namespace

PlanPtr SplitFullJoins(const PlanPtr& plan, RewriteContext& context) {
  return RewriteBottomUp(plan, [&](const PlanPtr& node) {
    const Join* join = node->As<Join>();
    if (join == nullptr || join->kind != Join::Kind::Full) return node;
    const JoinTerms terms = ClassifyJoinTerms(*node);
    const bool splits = !terms.keys.empty() && !terms.others.empty() &&
                        !join->condition->is_volatile && !join->condition->has_subquery &&
                        OuterColumns(node).empty();
    return splits ? Split(*node, context.ids) : node;
  });
}

}  // namespace skep
