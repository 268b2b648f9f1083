#include "lineage/feeds.h"

#include <algorithm>
#include <vector>

namespace skep::lineage {
namespace {

using Step = std::pair<std::string, Role>;  // A column, and its role.

// What `start` draws on within its own table, itself included. A table that overwrites itself may
// pass a value from column to column.
std::set<Step> WithinTable(const Step& start, const Feed* own) {
  std::set<Step> reached{start};
  for (std::vector<Step> pending{start}; own != nullptr && !pending.empty();) {
    const auto [column, role] = pending.back();
    pending.pop_back();
    for (const Link& link : own->links) {
      const Step next{link.from, Chain(link.role, role)};
      if (link.to == column && reached.insert(next).second) pending.push_back(next);
    }
  }
  return reached;
}

// The links from a source to a target, given those to and from the table between them.
std::set<Link> Shortcuts(const Feed& to_table, const Feed* own, const Feed& from_table) {
  std::multimap<std::string_view, const Link*> by_column;
  std::set<Link> links;
  for (const Link& link : to_table.links) {
    if (link.to.empty()) {
      links.insert(link);
    } else {
      by_column.emplace(link.to, &link);
    }
  }
  for (const Link& near : from_table.links) {
    if (near.from.empty()) links.insert(near);
    for (const auto& [column, role] : WithinTable({near.from, near.role}, own)) {
      for (auto [far, end] = by_column.equal_range(column); far != end; ++far) {
        links.insert({far->second->from, near.to, Chain(far->second->role, role)});
      }
    }
  }
  return links;
}

}  // namespace

Role Chain(Role far, Role near) { return GivesValue(near) ? std::max(far, near) : near; }

std::string_view NameOf(Role role) {
  constexpr std::string_view kNames[] = {"copy", "compute", "filter", "join", "group"};
  return kNames[static_cast<size_t>(role)];
}

bool IsInCatalog(std::string_view name) { return name.find(':') == std::string_view::npos; }

void Merge(Feeds& feeds, const Feeds& more) {
  for (const auto& [source, feed] : more) {
    const auto [known, is_new] = feeds.emplace(source, feed);
    if (is_new) continue;
    known->second.links.insert(feed.links.begin(), feed.links.end());
    if (!known->second.via.empty()) known->second.via = feed.via;
  }
}

void Bypass(Feeds& feeds, const std::string& table, const Feeds& its_feeds) {
  const auto removed = feeds.extract(table);
  if (removed.empty()) return;
  const Feed& near = removed.mapped();
  const std::string& via = near.via.empty() ? table : near.via;
  const auto own = its_feeds.find(table);
  Feeds further;
  for (const auto& [source, far] : its_feeds) {
    if (source == table) continue;
    further[source] = {Shortcuts(far, own != its_feeds.end() ? &own->second : nullptr, near), via};
  }
  if (further.empty()) further[std::string(kDroppedPrefix) + table] = {near.links, via};
  Merge(feeds, further);
}

}  // namespace skep::lineage
