#include <algorithm>

#include "plan/plan_walk.h"
#include "rewrite/passes.h"

namespace skep {
namespace {

// Drops the items whose columns nobody reads. `columns` has one for each item, from `first` on.
template <typename Item>
void KeepNeeded(std::vector<Item>& items, Schema& columns, size_t first, const ColumnSet& needed) {
  size_t kept = 0;
  for (size_t i = 0; i < items.size(); ++i) {
    if (!needed.contains(columns[first + i].id)) continue;
    items[kept] = items[i];
    columns[first + kept++] = columns[first + i];
  }
  const auto own = columns.begin() + static_cast<ptrdiff_t>(first);
  columns.erase(own + static_cast<ptrdiff_t>(kept), own + std::ssize(items));
  items.resize(kept);
}

Schema Only(Schema columns, const ColumnSet& needed) {
  std::erase_if(columns, [&](const PlanColumn& column) { return !needed.contains(column.id); });
  return columns;
}

bool OnlyPassesOn(const Plan& project) {
  const ColumnSet input = IdsOf(project.inputs[0]->output);
  return std::ranges::equal(project.As<Project>()->exprs, project.output,
                            [&](const ExprPtr& expr, const PlanColumn& column) {
                              return expr->AsColumn() && expr->AsColumn()->id == column.id &&
                                     input.contains(column.id);
                            });
}

class ColumnPruner {
 public:
  // The plan with exactly these columns.
  PlanPtr PruneTo(const PlanPtr& plan, const Schema& columns) {
    return KeepColumns(Prune(plan, IdsOf(columns)), columns);
  }

  // For the input of Shared nodes, once all that read it have been pruned.
  PlanPtr PruneShared(const PlanPtr& input) {
    return PruneTo(input, Only(input->output, picked_[input]));
  }

 private:
  // The plan with at least the needed columns.
  PlanPtr Prune(const PlanPtr& plan, const ColumnSet& needed) {
    return std::visit([&](const auto& op) { return Narrow(op, plan, needed); }, plan->op);
  }

  // Prunes a node's subqueries, and its inputs to what it reads and `needed`.
  PlanPtr PruneBelow(const PlanPtr& node, const ColumnSet& needed) {
    const PlanPtr plan = MapExprs(node, [&](const ExprPtr& expr) { return PruneSubqueries(expr); });
    ColumnSet read;
    ForEachExpr(*plan, [&](const ExprPtr& expr) { CollectColumns(expr, read); });
    std::vector<PlanPtr> inputs;
    for (const PlanPtr& input : plan->inputs) {
      ColumnSet wanted;
      for (const PlanColumn& column : input->output) {
        if (needed.contains(column.id) || read.contains(column.id)) wanted.insert(column.id);
      }
      inputs.push_back(Prune(input, wanted));
    }
    return WithInputs(plan, std::move(inputs));
  }

  ExprPtr PruneSubqueries(const ExprPtr& expr) {
    if (!expr->has_subquery) return expr;
    // What an EXISTS selects, usually `*`, is never read.
    const ExprPtr bare = ReplaceExprs(expr, [](const ExprPtr& node) -> ExprPtr {
      const Subquery* subquery = node->AsSubquery();
      if (subquery == nullptr || subquery->kind != Subquery::Kind::Exists) return nullptr;
      return MakeSubquery({subquery->kind, KeepColumns(subquery->plan, {})}, {}, node->type,
                          node->span);
    });
    return MapSubqueries(bare, [&](const PlanPtr& plan) { return PruneTo(plan, plan->output); });
  }

  static PlanPtr Narrow(Scan scan, const PlanPtr& plan, ColumnSet needed) {
    Schema output = Only(plan->output, needed);
    for (const ExprPtr& filter : scan.filters) CollectColumns(filter, needed);
    std::erase_if(scan.columns,
                  [&](const ScanColumn& read) { return !needed.contains(read.column.id); });
    return MakePlan(std::move(scan), {}, std::move(output));
  }

  PlanPtr Narrow(Project project, const PlanPtr& plan, const ColumnSet& needed) {
    Schema output = plan->output;
    KeepNeeded(project.exprs, output, 0, needed);
    const PlanPtr pruned = PruneBelow(MakePlan(std::move(project), plan->inputs, output), {});
    // A needless Project between joins would stop the engine from reordering them.
    return OnlyPassesOn(*pruned) ? pruned->inputs[0] : pruned;
  }

  PlanPtr Narrow(Aggregate aggregate, const PlanPtr& plan, const ColumnSet& needed) {
    Schema output = plan->output;
    KeepNeeded(aggregate.calls, output, aggregate.keys.size(), needed);
    if (output.empty()) return MakeValues({{}}, {});
    return PruneBelow(MakePlan(std::move(aggregate), plan->inputs, std::move(output)), {});
  }

  PlanPtr Narrow(Window window, const PlanPtr& plan, const ColumnSet& needed) {
    Schema output = plan->output;
    KeepNeeded(window.calls, output, plan->inputs[0]->output.size(), needed);
    if (window.calls.empty()) return Prune(plan->inputs[0], needed);
    return PruneBelow(MakePlan(std::move(window), plan->inputs, std::move(output)), needed);
  }

  PlanPtr Narrow(const SetOperation& operation, const PlanPtr& plan, const ColumnSet& needed) {
    const bool appends = operation.kind == SetOperation::Kind::Union && operation.all;
    const ColumnSet kept = appends ? needed : IdsOf(plan->output);
    std::vector<PlanPtr> inputs;
    for (const PlanPtr& input : plan->inputs) {
      Schema columns;
      for (size_t i = 0; i < plan->output.size(); ++i) {
        if (kept.contains(plan->output[i].id)) columns.push_back(input->output[i]);
      }
      inputs.push_back(PruneTo(input, columns));
    }
    return MakePlan(operation, std::move(inputs), Only(plan->output, kept));
  }

  PlanPtr Narrow(Shared shared, const PlanPtr& plan, const ColumnSet& needed) {
    Schema output = plan->output;
    KeepNeeded(shared.picks, output, 0, needed);
    const PlanPtr& input = plan->inputs[0];
    for (const size_t pick : shared.picks) picked_[input].insert(input->output[pick].id);
    return MakePlan(std::move(shared), {input}, std::move(output));
  }

  PlanPtr Narrow(const Transform&, const PlanPtr& plan, const ColumnSet&) {
    return WithInputs(plan, {PruneTo(plan->inputs[0], plan->inputs[0]->output)});
  }

  template <typename Operator>
  PlanPtr Narrow(const Operator&, const PlanPtr& plan, const ColumnSet& needed) {
    return PruneBelow(plan, needed);
  }

  std::unordered_map<PlanPtr, ColumnSet> picked_;
};

}  // namespace

std::vector<PlanPtr> PruneColumns(std::vector<PlanPtr> plans) {
  ColumnPruner pruner;
  return MapRootsFirst(
      std::move(plans), [&](const PlanPtr& root) { return pruner.PruneTo(root, root->output); },
      [&](const PlanPtr& input) { return pruner.PruneShared(input); });
}

}  // namespace skep
