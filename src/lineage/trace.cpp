#include "lineage/trace.h"

#include <algorithm>
#include <unordered_map>

#include "plan/expr_walk.h"

namespace skep::lineage {
namespace {

constexpr int kRows = -1;

struct Origin {
  int table = 0;
  int column = kRows;  // Among the data columns and then the partition columns.
  Role role = Role::Copy;

  auto operator<=>(const Origin&) const = default;
};
using Origins = std::vector<Origin>;

void Add(Origins& origins, const Origins& more, Role role) {
  for (const Origin& origin : more) {
    origins.push_back({origin.table, origin.column, Chain(origin.role, role)});
  }
}

Origins Settled(Origins origins) {
  std::ranges::sort(origins);
  origins.erase(std::unique(origins.begin(), origins.end()), origins.end());
  return origins;
}

// What a plan's rows come from: tables, and the columns that decide which rows there are.
struct Rows {
  Origins tables;
  Origins deciders;
};

// UPDATE and MERGE pick between a row's new value and its old one with an IF that nobody wrote.
bool IsRowChoice(const Expr& expr) { return expr.form() == Form::Case && expr.span.empty(); }

bool IsConstraint(const Expr& term) {
  return term.AsCall() != nullptr && term.AsCall()->function->name == "enforce_constraint";
}

class Tracer {
 public:
  explicit Tracer(std::span<const NamedSource> sources) {
    for (const NamedSource& source : sources) {
      if (source.table->kind == TableKind::View) views_[source.plan.get()] = &source;
    }
  }

  Traced Run(const Plan& plan, std::span<const std::string> names) {
    const Rows rows = Visit(plan);
    Traced traced;
    std::vector<Feed*> feeds;
    for (const Table* table : tables_) {
      feeds.push_back(&traced.feeds[table->FullName()]);
      if (table->temporary) traced.temporary_sources.push_back(table->FullName());
    }
    const auto link = [&](const Origins& origins, const std::string& to) {
      for (const Origin& origin : origins) {
        feeds[origin.table]->links.insert({ColumnName(origin), to, origin.role});
      }
    };
    link(rows.deciders, "");
    for (size_t i = 0; i < names.size(); ++i) link(columns_[plan.output[i].id], names[i]);
    return traced;
  }

 private:
  std::string ColumnName(const Origin& origin) const {
    if (origin.column == kRows) return {};
    const Table& table = *tables_[origin.table];
    const size_t index = origin.column;
    const size_t data = table.storage.columns.size();
    return (index < data ? table.storage.columns[index] : table.partition_columns[index - data])
        .name;
  }

  int IndexOf(const Table& table) {
    const auto [entry, is_new] = indexes_.emplace(table.id, tables_.size());
    if (is_new) tables_.push_back(&table);
    return entry->second;
  }

  // Also notes the origins of the columns that the plan makes.
  Rows Visit(const Plan& plan) {
    if (const auto view = views_.find(&plan); view != views_.end()) return ReadView(*view->second);
    Rows rows;
    for (const PlanPtr& input : plan.inputs) {
      const Rows below = plan.As<Shared>() != nullptr ? VisitOnce(*input) : Visit(*input);
      Add(rows.tables, below.tables, Role::Copy);
      Add(rows.deciders, below.deciders, Role::Copy);
    }
    std::visit([&](const auto& op) { Follow(op, plan, rows); }, plan.op);
    return {Settled(std::move(rows.tables)), Settled(std::move(rows.deciders))};
  }

  Rows VisitOnce(const Plan& plan) {
    if (!shared_.contains(&plan)) shared_.emplace(&plan, Visit(plan));
    return shared_.at(&plan);
  }

  Rows ReadView(const NamedSource& view) {
    const int table = IndexOf(*view.table);
    for (int i = 0; const ColumnId id : view.view_columns) columns_[id].push_back({table, i++});
    return {.tables = {{table}}};
  }

  void Collect(const Expr& expr, Role role, Origins& origins) {
    if (const ColumnRef* column = expr.AsColumn()) return Add(origins, columns_[column->id], role);
    if (const Subquery* subquery = expr.AsSubquery()) CollectSubquery(*subquery, role, origins);
    const bool is_choice = IsRowChoice(expr);
    const Role passed = is_choice || expr.form() == Form::Cast ? Role::Copy : Role::Compute;
    for (size_t i = 0; i < expr.args.size(); ++i) {
      Collect(*expr.args[i], Chain(is_choice && i == 0 ? Role::Filter : passed, role), origins);
    }
  }

  void CollectSubquery(const Subquery& subquery, Role role, Origins& origins) {
    const Rows rows = VisitOnce(*subquery.plan);
    Add(origins, rows.deciders, role);
    if (subquery.kind != Subquery::Kind::Scalar) role = Chain(Role::Compute, role);
    if (subquery.kind == Subquery::Kind::Exists) {
      if (GivesValue(role)) Add(origins, rows.tables, role);
      return;
    }
    for (const PlanColumn& column : subquery.plan->output) Add(origins, columns_[column.id], role);
  }

  Origins OriginsOf(const Expr& expr) {
    Origins origins;
    Collect(expr, Role::Copy, origins);
    return Settled(std::move(origins));
  }

  // An aggregate that reads no column, such as count(*), is computed from the rows themselves.
  void Summarize(const Expr& call, Origins origins, const Rows& rows, ColumnId result) {
    Origins read = OriginsOf(call);
    const bool counts = call.AsCall()->function->kind == FunctionKind::Aggregate || origins.empty();
    Add(origins, read.empty() && counts ? rows.tables : read, Role::Compute);
    columns_[result] = Settled(std::move(origins));
  }

  void Follow(const Scan& scan, const Plan& /*plan*/, Rows& rows) {
    const int table = IndexOf(*scan.table);
    rows.tables = {{table}};
    for (const auto& [column, source, index] : scan.columns) {
      const size_t first =
          source == ScanColumn::Source::Data ? 0 : scan.table->storage.columns.size();
      const bool is_stored =
          source == ScanColumn::Source::Data || source == ScanColumn::Source::Partition;
      columns_[column.id] = {is_stored ? Origin{table, static_cast<int>(first + index)}
                                       : Origin{table, kRows, Role::Compute}};
    }
  }

  void Decide(const Expr& expr, Role role, Rows& rows) {
    Collect(expr, role, rows.deciders);
    std::erase_if(rows.deciders, [](const Origin& origin) { return origin.column == kRows; });
  }

  void Follow(const Filter& filter, const Plan& /*plan*/, Rows& rows) {
    for (const ExprPtr& term : Conjuncts(filter.predicate)) {
      if (!IsConstraint(*term)) Decide(*term, Role::Filter, rows);
    }
  }

  void Follow(const Join& join, const Plan& /*plan*/, Rows& rows) {
    if (join.condition) Decide(*join.condition, Role::Join, rows);
  }

  void Follow(const Project& project, const Plan& plan, Rows& /*rows*/) {
    for (size_t i = 0; i < project.exprs.size(); ++i) {
      columns_[plan.output[i].id] = OriginsOf(*project.exprs[i]);
    }
  }

  void Follow(const Aggregate& aggregate, const Plan& plan, Rows& rows) {
    auto output = plan.output.begin();
    Origins keys;
    for (const ExprPtr& key : aggregate.keys) {
      Add(keys, columns_[output++->id] = OriginsOf(*key), Role::Compute);
      if (!aggregate.calls.empty()) Decide(*key, Role::Group, rows);
    }
    for (const AggregateCall& call : aggregate.calls) Summarize(*call.call, {}, rows, output++->id);
    if (!aggregate.grouping_sets.empty()) columns_[output->id] = Settled(std::move(keys));
  }

  void Follow(const Window& window, const Plan& plan, Rows& rows) {
    Origins keys;
    for (const ExprPtr& key : window.partition) Collect(*key, Role::Compute, keys);
    for (const SortKey& key : window.order) Collect(*key.expr, Role::Compute, keys);
    size_t output = plan.inputs[0]->output.size();
    for (const WindowCall& call : window.calls) {
      Summarize(*call.call, keys, rows, plan.output[output++].id);
    }
  }

  void Follow(const Generate& generate, const Plan& plan, Rows& /*rows*/) {
    const Origins origins = OriginsOf(*generate.call);
    for (size_t i = plan.inputs[0]->output.size(); i < plan.output.size(); ++i) {
      columns_[plan.output[i].id] = origins;
    }
  }

  // An order picks rows only under a LIMIT.
  void Follow(const Limit& /*limit*/, const Plan& plan, Rows& rows) {
    if (const Sort* sort = plan.inputs[0]->As<Sort>()) {
      for (const SortKey& key : sort->keys) Decide(*key.expr, Role::Filter, rows);
    }
  }

  void Follow(const SetOperation& operation, const Plan& plan, Rows& rows) {
    for (size_t i = 0; i < plan.output.size(); ++i) {
      Origins origins;
      for (const PlanPtr& input : plan.inputs) {
        const Origins& own = columns_[input->output[i].id];
        const bool removes =
            operation.kind == SetOperation::Kind::Except && input != plan.inputs[0];
        Add(removes ? rows.deciders : origins, own, removes ? Role::Filter : Role::Copy);
      }
      columns_[plan.output[i].id] = Settled(std::move(origins));
    }
  }

  void Follow(const Shared& shared, const Plan& plan, Rows& /*rows*/) {
    for (size_t i = 0; i < shared.picks.size(); ++i) {
      columns_[plan.output[i].id] = columns_[plan.inputs[0]->output[shared.picks[i]].id];
    }
  }

  // A script may compute any of its columns from any that it is given.
  void Follow(const Transform& /*transform*/, const Plan& plan, Rows& /*rows*/) {
    Origins given;
    for (const PlanColumn& column : plan.inputs[0]->output) {
      Add(given, columns_[column.id], Role::Compute);
    }
    given = Settled(std::move(given));
    for (const PlanColumn& column : plan.output) columns_[column.id] = given;
  }

  void Follow(const Values& /*values*/, const Plan& /*plan*/, Rows& /*rows*/) {}
  void Follow(const Sort& /*sort*/, const Plan& /*plan*/, Rows& /*rows*/) {}

  std::unordered_map<const Plan*, const NamedSource*> views_;
  std::unordered_map<const Plan*, Rows> shared_;
  std::unordered_map<ColumnId, Origins> columns_;
  std::vector<const Table*> tables_;
  std::unordered_map<int64_t, int> indexes_;  // Into tables_, by the table's id.
};

}  // namespace

Traced Trace(const Plan& plan, std::span<const std::string> names,
             std::span<const NamedSource> sources) {
  return Tracer(sources).Run(plan, names);
}

}  // namespace skep::lineage
