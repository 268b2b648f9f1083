// What Hive 3.1 parses and then refuses, while skep runs it.

#include <algorithm>

#include "analyzer/expression.h"
#include "base/strings.h"
#include "check/warnings/warnings.h"
#include "functions/registry.h"
#include "session/ddl/locked_table.h"
#include "session/session_state.h"

namespace skep::check {
namespace {

// Whether the select list has it, as it is or by name.
bool IsSelected(const ast::Expr& key, const ast::Select& select) {
  const auto name_of = [](const ast::Expr* expr) -> std::string {
    while (expr->As<ast::Cast>() != nullptr) expr = expr->args[0].get();
    if (const auto* column = expr->As<ast::ColumnName>()) return column->name;
    return expr->As<ast::Member>() != nullptr ? expr->As<ast::Member>()->name : "";
  };
  const std::string name = name_of(&key);
  return std::ranges::any_of(select.items, [&](const ast::SelectItem& item) {
    if (SameSyntax(*item.expr, key)) return true;
    if (name.empty()) return false;
    return item.expr->As<ast::Star>() != nullptr || name_of(item.expr.get()) == name ||
           std::ranges::count(item.aliases, name, &ast::Name::text) > 0;
  });
}

// The first column or aggregate in a sort key that is not selected; null if there is none.
const ast::Expr* UnselectedPart(const ast::Expr& key, const ast::Select& select) {
  if (IsSelected(key, select)) return nullptr;
  if (key.As<ast::ColumnName>() != nullptr) return &key;
  if (key.As<ast::Member>() != nullptr) return IsSelected(*key.args[0], select) ? nullptr : &key;
  const auto* call = key.As<ast::Call>();
  const Function* function = call != nullptr ? FindFunction(call->name.text) : nullptr;
  if (function != nullptr && function->kind == FunctionKind::Aggregate) return &key;
  for (const ast::ExprPtr& arg : key.args) {
    if (const ast::Expr* part = UnselectedPart(*arg, select)) return part;
  }
  return nullptr;
}

void CheckSelect(const ast::Query& query, bool is_optimized, Findings& findings) {
  const auto* select = std::get_if<ast::Select>(&query.body);
  if (select == nullptr || select->transform) return;
  if (TableFunctionOf(*select->items[0].expr) != nullptr) {
    if (!select->group_by) return;
    findings.push_back(RefusedByHive(select->items[0].expr->span, "a table function with GROUP BY",
                                     "group in a subquery"));
    return;
  }
  if (is_optimized) return;
  for (const ast::OrderKey& key : query.ordering.order_by) {
    if (const ast::Expr* part = UnselectedPart(*key.expr, *select)) {
      findings.push_back(RefusedByHive(
          part->span, "to sort by what is not selected while hive.cbo.enable is false",
          "add it to the select list"));
    }
  }
}

void CheckNames(const Reviewed& statement, Findings& findings) {
  const auto& sources = statement.context.named_sources();
  for (const Outline::Expression& expr : statement.outline.expressions) {
    const ast::Expr& node = *expr.node;
    const auto* call = node.As<ast::Call>();
    if (call != nullptr && call->name.text == "explode_json_array" &&
        !statement.context.session().temporary_functions.contains(call->name.text)) {
      findings.push_back(RefusedByHive(call->name.span, "explode_json_array, which is skep's own",
                                       "declare a Java function, and bind its class to this one"));
    }
    const auto* table =
        node.As<ast::Member>() != nullptr ? node.args[0]->As<ast::Member>() : nullptr;
    const auto* database =
        table != nullptr ? node.args[0]->args[0]->As<ast::ColumnName>() : nullptr;
    if (database != nullptr && std::ranges::any_of(sources, [&](const NamedSource& source) {
          return source.table->database == database->name && source.table->name == table->name;
        })) {
      findings.push_back(
          RefusedByHive(node.span, "database.table.column", "leave out the database"));
    }
  }
}

void CheckChange(const Reviewed& statement, Findings& findings) {
  const auto& node = statement.outline.statement->node;
  if (!std::holds_alternative<ast::Update>(node) && !std::holds_alternative<ast::Delete>(node) &&
      !std::holds_alternative<ast::Merge>(node)) {
    return;
  }
  const ast::TableName& name = *statement.outline.subjects.front();
  if (HasFlag(*RequireTable(name, statement.context.analyzer()), "transactional")) return;
  findings.push_back(RefusedByHive(name.span,
                                   "to change the rows of a table that is not transactional",
                                   "store it as ORC, with TBLPROPERTIES ('transactional'='true')"));
}

}  // namespace

void WarnOfQueriesHiveRefuses(const Reviewed& statement, Findings& findings) {
  for (const Outline::Query& query : statement.outline.queries) {
    CheckSelect(*query.node, statement.context.settings().Flag("hive.cbo.enable"), findings);
  }
  CheckNames(statement, findings);
  CheckChange(statement, findings);
}

}  // namespace skep::check
