// A view or a WITH query is analysed afresh wherever it is used. Those copies that group or rank
// rows are worth computing once. A bare join is not: its conditions may still be in a Filter above.

#include <algorithm>

#include "plan/plan_walk.h"
#include "plan/same_plan.h"
#include "rewrite/passes.h"

namespace skep {
namespace {

bool IsWorthSharing(const PlanPtr& node) {
  const SetOperation* operation = node->As<SetOperation>();
  const bool groups = node->As<Aggregate>() != nullptr || node->As<Window>() != nullptr ||
                      (operation != nullptr && !operation->all);
  return groups && OuterColumns(node).empty();
}

class SubplanSharer {
 public:
  PlanPtr Share(const PlanPtr& root) {
    Count(root);
    if (std::ranges::none_of(original_of_,
                             [](const auto& entry) { return entry.second->uses > 1; }))
      return root;
    return Replace(root);
  }

 private:
  struct Original {
    PlanPtr plan;
    int uses = 0;
    PlanPtr shared_input;
  };

  size_t Hash(const PlanPtr& node) {
    if (const auto known = hashes_.find(node); known != hashes_.end()) return known->second;
    size_t hash = HashIgnoringIds(*node);
    for (const PlanPtr& input : node->inputs) hash = CombineHashes(hash, Hash(input));
    return hashes_[node] = hash;
  }

  // What is inside a copy is not counted, since the copy will be gone.
  void Count(const PlanPtr& node) {
    if (IsWorthSharing(node)) {
      const auto [first, last] = originals_.equal_range(Hash(node));
      auto entry = std::find_if(first, last,
                                [&](const auto& each) { return SamePlan(each.second.plan, node); });
      if (entry == last) entry = originals_.emplace(Hash(node), Original{node});
      original_of_[node] = &entry->second;
      if (++entry->second.uses > 1) return;
    }
    MapChildren(node, [&](const PlanPtr& child) {
      Count(child);
      return child;
    });
  }

  PlanPtr Replace(const PlanPtr& node) {
    const auto replace = [&](const PlanPtr& child) { return Replace(child); };
    const auto entry = original_of_.find(node);
    if (entry == original_of_.end() || entry->second->uses == 1) return MapChildren(node, replace);
    Original& original = *entry->second;
    if (!original.shared_input) original.shared_input = MapChildren(original.plan, replace);
    return ShareAs(original.shared_input, node->output);
  }

  std::unordered_map<PlanPtr, size_t> hashes_;
  std::unordered_multimap<size_t, Original> originals_;
  std::unordered_map<PlanPtr, Original*> original_of_;
};

}  // namespace

PlanPtr ShareSubplans(const PlanPtr& plan, RewriteContext&) { return SubplanSharer().Share(plan); }

}  // namespace skep
