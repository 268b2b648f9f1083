// INSERT fills columns by position, whatever the query calls them.

#include <algorithm>
#include <unordered_map>

#include "base/format.h"
#include "base/strings.h"
#include "check/warnings/warnings.h"

namespace skep::check {
namespace {

// The analyzer fits a query to its table with one Project, and then checks and sorts the rows.
const Plan& QueryOf(const AnalyzedInsert& insert) {
  const Plan* plan = insert.query.plan.get();
  while (plan->As<Project>() == nullptr) plan = plan->inputs[0].get();
  return *plan->inputs[0];
}

std::vector<PlanColumn> FilledColumns(const AnalyzedInsert& insert,
                                      const ast::TableTarget& target) {
  const std::vector<std::string>& names = insert.query.names;
  std::vector<PlanColumn> all = insert.query.plan->output;
  for (size_t i = 0; i < all.size(); ++i) all[i].name = names[i];
  if (target.columns.empty()) return all;
  std::vector<PlanColumn> listed;
  for (const ast::Name& name : target.columns) {
    listed.push_back(*std::ranges::find(all, name.text, &PlanColumn::name));
  }
  return listed;
}

// Pairs of positions: where the query has a name, and where the table has it.
std::vector<std::pair<size_t, size_t>> Misplaced(const Schema& given, const Schema& filled) {
  std::unordered_map<std::string_view, size_t> positions;
  for (size_t i = 0; i < filled.size(); ++i) positions.emplace(filled[i].name, i);
  std::vector<std::pair<size_t, size_t>> misplaced;
  for (size_t i = 0; i < given.size(); ++i) {
    const auto found = positions.find(given[i].name);
    if (found == positions.end() || given[i].name.starts_with("_c")) continue;
    if (given[found->second].name != given[i].name) misplaced.emplace_back(i, found->second);
  }
  return misplaced;
}

Span PlaceOf(size_t position, size_t count, const ast::InsertBranch& branch) {
  const ast::Query* query = branch.query.get();
  while (const auto* chain = std::get_if<ast::SetOperation>(&query->body))
    query = chain->first.get();
  const auto* select = std::get_if<ast::Select>(&query->body);
  if (select == nullptr || select->transform) return branch.span;
  return select->items[select->items.size() == count ? position : 0].expr->span;
}

void CheckBranch(const AnalyzedInsert& insert, const ast::InsertBranch& branch,
                 Findings& findings) {
  const auto* target = std::get_if<ast::TableTarget>(&branch.target);
  if (target == nullptr || std::holds_alternative<ast::Values>(branch.query->body)) return;
  const Schema& given = QueryOf(insert).output;
  const Schema filled = FilledColumns(insert, *target);
  const auto misplaced = Misplaced(given, filled);
  if (misplaced.empty()) return;
  const auto [at, home] = misplaced.front();
  // One name alone is often chance: a source's `id` goes into `user_id`, beside a new `id`.
  const bool fits_better = given[at].type.IsText() == filled[home].type.IsText() &&
                           given[at].type.IsText() != filled[at].type.IsText();
  if (misplaced.size() == 1 && !fits_better) return;

  std::vector<std::string> order;
  const auto shown = std::span(filled).subspan(std::min(at, home));
  constexpr size_t kMostShown = 8;
  for (const PlanColumn& column : shown.first(std::min(shown.size(), kMostShown)))
    order.push_back(column.name);
  findings.emplace_back(
      Warning::ColumnOrder, PlaceOf(at, given.size(), branch),
      Format("{} goes into column {} of {}, since INSERT matches columns by position",
             Quoted(given[at].name), Quoted(filled[at].name), Quoted(target->table.name)),
      Format("select them in this order: {}{}{}", shown.size() < filled.size() ? "..., " : "",
             Joined(order, ", "), shown.size() > kMostShown ? ", ..." : ""));
}

}  // namespace

void WarnOfColumnOrder(const Reviewed& statement, Findings& findings) {
  const std::vector<AnalyzedInsert>& inserts = statement.outcome.inserts;
  for (size_t i = 0; i < inserts.size(); ++i) {
    CheckBranch(inserts[i], std::get<ast::Insert>(statement.outline.statement->node).branches[i],
                findings);
  }
}

}  // namespace skep::check
