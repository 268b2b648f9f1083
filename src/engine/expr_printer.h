#pragma once

#include <functional>
#include <span>
#include <string>

#include "engine/program.h"

namespace skep {

std::string ColumnName(ColumnId id);

// Prints expressions in DuckDB's SQL. What DuckDB's optimizer need not see into becomes one of the
// program's computations.
class ExprPrinter {
 public:
  using QueryPrinter = std::function<std::string(const PlanPtr&)>;

  ExprPrinter(Program& program, QueryPrinter print_query)
      : program_(program), print_query_(std::move(print_query)) {}

  std::string Scalar(const ExprPtr& expr);
  // For WHERE and ON, where comparisons stay DuckDB's own, so that it can join by them.
  std::string Condition(const ExprPtr& expr);
  // The same, for the WHERE of a subquery that stands for a join.
  std::string CorrelatedCondition(const ExprPtr& expr);
  std::string Scalars(std::span<const ExprPtr> exprs);
  std::string SortKeys(std::span<const SortKey> keys);

  std::string AggregateFunction(const AggregateCall& call);
  std::string WindowFunction(const WindowCall& call, const Window& window);

 private:
  std::string Compute(const ExprPtr& expr, bool marks_rows = false);
  // TRUE where a condition holds, and NULL elsewhere.
  std::string Marks(const ExprPtr& condition);
  std::string SubqueryText(const Expr& expr);
  // `call_of` prints a call of one of DuckDB's functions, given its name and first arguments.
  std::string Reduction(const Expr& expr,
                        const std::function<std::string(std::string_view, std::string)>& call_of);
  std::string FrameText(const WindowCall& call);

  Program& program_;
  QueryPrinter print_query_;
  int subquery_depth_ = 0;
  std::unordered_map<ExprPtr, std::string, ExprHash, ExprEqual> computed_;
  std::unordered_map<ExprPtr, std::string, ExprHash, ExprEqual> marks_;
};

}  // namespace skep
