#include "plan/packed_keys.h"

#include <algorithm>

#include "functions/ranking/sort_bytes.h"
#include "plan/plan_walk.h"

namespace skep {

std::vector<SortKey> Ascending(const std::vector<ExprPtr>& exprs) {
  std::vector<SortKey> keys;
  for (const ExprPtr& expr : exprs) keys.push_back({expr});
  return keys;
}

bool CanPack(const std::vector<SortKey>& keys) {
  return std::ranges::all_of(keys, [](const SortKey& key) {
    return key.expr->type.IsPrimitive() && !key.expr->is_volatile && !key.expr->has_subquery;
  });
}

std::vector<ExprPtr> SortArguments(const std::vector<SortKey>& keys) {
  std::string directions;
  std::vector<ExprPtr> args{nullptr};
  for (const SortKey& key : keys) {
    directions += DirectionLetter(key.descending, key.nulls_first);
    args.push_back(key.expr);
  }
  args[0] = MakeLiteral(Value::Bytes(directions), TypeKind::String);
  return args;
}

ExprPtr PackKeys(const std::vector<SortKey>& keys, const Environment& environment) {
  return MakeCall("sort_bytes", SortArguments(keys), environment);
}

std::vector<ExprPtr> UnpackKeys(PlanPtr& plan, ExprPtr packed, const std::vector<SortKey>& keys,
                                ColumnIds& ids, const Environment& environment) {
  std::vector<ExprPtr> args = SortArguments(keys);
  for (size_t i = 1; i < args.size(); ++i) args[i] = MakeLiteral({}, args[i]->type);
  args.push_back(std::move(packed));
  const ExprPtr unpacking = MakeCall("from_sort_bytes", std::move(args), environment);
  const PlanColumn unpacked{ids.Next(), unpacking->type};
  plan = AddColumns(plan, {&unpacking, 1}, {unpacked});

  std::vector<ExprPtr> members;
  for (const Field& field : unpacked.type.fields()) {
    const ExprPtr name = MakeLiteral(Value::Bytes(field.name), TypeKind::String);
    members.push_back(MakeCall("member", {unpacked.Ref(), name}, environment));
  }
  return members;
}

}  // namespace skep
