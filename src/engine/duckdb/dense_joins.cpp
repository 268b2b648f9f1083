// DuckDB 1.4.3 takes keys to have repeats if there are more of them than their greatest less their
// least, which is true of every run of ids. A greatest key that is one too high is still a bound.

#include "engine/duckdb/dense_joins.h"

#include <duckdb/planner/expression/bound_aggregate_expression.hpp>
#include <duckdb/planner/operator/logical_comparison_join.hpp>

namespace skep {
namespace {

template <typename T>
void RaiseByOne(duckdb::AggregateFunction& greatest) {
  static const duckdb::aggregate_finalize_t exact = greatest.finalize;
  greatest.finalize = [](duckdb::Vector& states, duckdb::AggregateInputData& input,
                         duckdb::Vector& result, duckdb::idx_t count, duckdb::idx_t offset) {
    exact(states, input, result, count, offset);
    T& bound = duckdb::FlatVector::GetData<T>(result)[offset];
    if (bound < std::numeric_limits<T>::max()) ++bound;
  };
}

void Visit(duckdb::LogicalOperator& node) {
  for (const auto& child : node.children) Visit(*child);
  if (node.type != duckdb::LogicalOperatorType::LOGICAL_COMPARISON_JOIN) return;
  const auto& join = node.Cast<duckdb::LogicalComparisonJoin>();
  if (join.join_type != duckdb::JoinType::INNER || join.conditions.size() != 1 ||
      join.conditions[0].comparison != duckdb::ExpressionType::COMPARE_EQUAL ||
      !join.filter_pushdown || join.filter_pushdown->min_max_aggregates.size() != 2) {
    return;
  }
  duckdb::AggregateFunction& greatest = join.filter_pushdown->min_max_aggregates[1]
                                            ->Cast<duckdb::BoundAggregateExpression>()
                                            .function;
  if (greatest.return_type == duckdb::LogicalType::INTEGER) RaiseByOne<int32_t>(greatest);
  if (greatest.return_type == duckdb::LogicalType::BIGINT) RaiseByOne<int64_t>(greatest);
}

}  // namespace

duckdb::OptimizerExtension DenseJoinOptimizer() {
  duckdb::OptimizerExtension extension;
  extension.optimize_function = [](duckdb::OptimizerExtensionInput&,
                                   duckdb::unique_ptr<duckdb::LogicalOperator>& plan) {
    Visit(*plan);
  };
  return extension;
}

}  // namespace skep
