#include "check/outline.h"

#include <algorithm>
#include <utility>

namespace skep::check {
namespace {

class Walker {
 public:
  explicit Walker(Outline& outline) : outline_(outline) {}

  void Statement(const ast::Statement& statement) {
    outline_.statement = &statement;
    std::visit(
        [&]<typename Node>(const Node& node) {
          if constexpr (requires { node.table.database; }) outline_.subjects.push_back(&node.table);
          Visit(node);
        },
        statement.node);
  }

 private:
  // Most statements hold no more than a table's name.
  void Visit(const auto& /*other*/) {}

  void Visit(const ast::Explain& explain) { Statement(*explain.statement); }
  void Visit(const ast::CreateMacro& create) { Expression(create.body, "a macro"); }

  void Visit(const ast::CreateTable& create) {
    Columns(create.columns);
    Columns(create.partition_columns);
    if (create.like) outline_.read_tables.push_back(&*create.like);
    Visit(create.query);
  }

  void Visit(const ast::CreateView& create) {
    outline_.subjects.push_back(&create.view);
    for (const ast::CreateView::Column& column : create.columns) Name(column.name);
    Visit(create.query);
  }

  void Visit(const ast::AlterTable& alter) {
    if (const auto* add = std::get_if<ast::alter::AddColumns>(&alter.action)) Columns(add->columns);
    if (const auto* change = std::get_if<ast::alter::ChangeColumn>(&alter.action)) {
      Name(change->column.name);
    }
    if (const auto* exchange = std::get_if<ast::alter::ExchangePartition>(&alter.action)) {
      outline_.subjects.push_back(&exchange->source);
    }
  }

  void Visit(const ast::Insert& insert) {
    With(insert.with);
    Source(insert.from);
    for (const ast::InsertBranch& branch : insert.branches) {
      if (const auto* target = std::get_if<ast::TableTarget>(&branch.target)) {
        outline_.subjects.push_back(&target->table);
        Names(target->columns);
        for (const auto& [column, value] : target->partition) {
          Name(column);
          Expression(value, "PARTITION");
        }
      }
      is_dependent_ = insert.from != nullptr;
      Visit(branch.query);
    }
  }

  void Visit(const ast::Update& update) {
    Assignments(update.assignments);
    Expression(update.where, "WHERE");
  }

  void Visit(const ast::Delete& deletion) { Expression(deletion.where, "WHERE"); }

  void Visit(const ast::Merge& merge) {
    Source(merge.source);
    Expression(merge.on, "ON");
    for (const ast::MergeClause& clause : merge.clauses) {
      Expression(clause.condition, "WHEN");
      Assignments(clause.assignments);
      Expressions(clause.values, "VALUES");
    }
  }

  void Visit(const ast::QueryPtr& query) {
    if (!query) return;
    outline_.queries.push_back({query.get(), depth_ > 0, is_dependent_});
    With(query->with);
    ++depth_;
    std::visit([&](const auto& body) { Visit(body); }, query->body);
    Keys(query->ordering.order_by, "ORDER BY");
    Expressions(query->ordering.cluster_by, "CLUSTER BY");
    Expressions(query->ordering.distribute_by, "DISTRIBUTE BY");
    Keys(query->ordering.sort_by, "SORT BY");
    --depth_;
  }

  void Visit(const ast::Select& select) {
    for (const ast::SelectItem& item : select.items) {
      Expression(item.expr, "SELECT", &item);
      Names(item.aliases);
    }
    Source(select.from);
    for (const ast::LateralView& view : select.lateral_views) Visit(view);
    Expression(select.where, "WHERE");
    if (select.group_by) {
      Expressions(select.group_by->keys, "GROUP BY");
      for (const auto& set : select.group_by->sets) Expressions(set, "GROUP BY");
    }
    Expression(select.having, "HAVING");
    for (const ast::NamedWindow& window : select.windows) Window(window.spec);
    Expression(select.qualify, "QUALIFY");
  }

  void Visit(const ast::SetOperation& chain) {
    Visit(chain.first);
    for (const ast::SetOperation::Step& step : chain.steps) Visit(step.query);
  }

  void Visit(const ast::Values& values) {
    for (const auto& row : values.rows) Expressions(row, "VALUES");
  }

  void Visit(const ast::TableSource& source) {
    outline_.read_tables.push_back(&source.table);
    Name(source.alias);
    if (source.sample) Expressions(source.sample->on, "TABLESAMPLE");
  }

  void Visit(const ast::QuerySource& source) {
    ++depth_;
    Visit(source.query);
    --depth_;
    Name(source.alias);
  }

  void Visit(const ast::JoinSource& joins) {
    Source(joins.first);
    for (const ast::JoinStep& step : joins.steps) {
      Source(step.right);
      Expression(step.on, "ON");
      Names(step.using_columns);
    }
  }

  void Visit(const ast::LateralView& view) {
    Source(view.input);
    Expression(view.call, "LATERAL VIEW");
    Name(view.alias);
    Names(view.columns);
  }

  void Visit(const ast::UniqueJoin& join) {
    for (const ast::UniqueJoin::Side& side : join.sides) {
      Source(side.source);
      Expressions(side.keys, "UNIQUEJOIN");
    }
  }

  void With(const std::vector<ast::CommonTable>& tables) {
    ++depth_;
    for (const ast::CommonTable& table : tables) {
      outline_.common_tables.push_back(&table);
      Name(table.name);
      Visit(table.query);
    }
    --depth_;
  }

  void Source(const ast::SourcePtr& source) {
    if (!source) return;
    outline_.sources.push_back(source.get());
    std::visit([&](const auto& node) { Visit(node); }, source->node);
  }

  void Expression(const ast::ExprPtr& expr, std::string_view clause,
                  const ast::SelectItem* item = nullptr) {
    if (!expr) return;
    outline_.expressions.push_back({expr.get(), clause, item});
    Expressions(expr->args, clause);
    if (const auto* call = expr->As<ast::Call>(); call != nullptr && call->over)
      Window(*call->over);
    if (const auto* subquery = expr->As<ast::Subquery>()) {
      const bool was_dependent = std::exchange(is_dependent_, true);
      ++depth_;
      Visit(subquery->query);
      --depth_;
      is_dependent_ = was_dependent;
    }
  }

  void Expressions(const std::vector<ast::ExprPtr>& exprs, std::string_view clause) {
    for (const ast::ExprPtr& expr : exprs) Expression(expr, clause);
  }

  void Keys(const std::vector<ast::OrderKey>& keys, std::string_view clause) {
    for (const ast::OrderKey& key : keys) Expression(key.expr, clause);
  }

  void Window(const ast::WindowSpec& spec) {
    Expressions(spec.partition, "OVER");
    Keys(spec.order, "OVER");
  }

  void Assignments(const std::vector<ast::Assignment>& assignments) {
    for (const auto& [column, value] : assignments) {
      Name(column);
      Expression(value, "SET");
    }
  }

  void Name(const ast::Name& name) {
    if (!name.text.empty()) outline_.names.push_back(&name);
  }

  void Names(const std::vector<ast::Name>& names) {
    for (const ast::Name& name : names) Name(name);
  }

  void Columns(const std::vector<ast::ColumnDefinition>& columns) {
    for (const ast::ColumnDefinition& column : columns) Name(column.name);
  }

  Outline& outline_;
  int depth_ = 0;
  bool is_dependent_ = false;
};

}  // namespace

Outline::Outline(const ast::Statement& whole) : statement(&whole) {
  Walker(*this).Statement(whole);
}

const Outline::Expression* Outline::ExpressionAround(Span span) const {
  const auto found = std::find_if(expressions.rbegin(), expressions.rend(),
                                  [&](const auto& expr) { return Holds(expr.node->span, span); });
  return found != expressions.rend() && !span.empty() ? &*found : nullptr;
}

const ast::CommonTable* Outline::FindCommonTable(const ast::TableName& name) const {
  const auto found = std::ranges::find_if(common_tables, [&](const ast::CommonTable* table) {
    return name.database.empty() && table->name.text == name.name;
  });
  return found != common_tables.end() ? *found : nullptr;
}

bool Holds(Span outer, Span inner) { return outer.begin <= inner.begin && inner.end <= outer.end; }

bool SameSpan(Span a, Span b) { return a.begin == b.begin && a.end == b.end; }

}  // namespace skep::check
