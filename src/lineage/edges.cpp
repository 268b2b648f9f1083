#include "lineage/edges.h"

#include <algorithm>
#include <set>
#include <utility>

namespace skep::lineage {
namespace {

bool Reaches(const Graph& graph, const std::string& target, const std::string& source) {
  std::set<std::string> seen{target};
  for (std::vector<std::string> pending{target}; !pending.empty();) {
    const auto feeds = graph.find(pending.back());
    pending.pop_back();
    if (feeds == graph.end()) continue;
    if (feeds->second.contains(source)) return true;
    for (const auto& entry : feeds->second) {
      if (seen.insert(entry.first).second) pending.push_back(entry.first);
    }
  }
  return false;
}

// Whether the table on the way had no sources, and so stands for itself.
bool IsDroppedVia(const std::string& source, const Feed& feed) {
  return source == std::string(kDroppedPrefix) + feed.via;
}

// A job that drops a table and makes it again leaves a shortcut beside the way through the table.
bool IsNeedlessShortcut(const Graph& graph, const Feeds& feeds, const std::string& source) {
  const Feed& feed = feeds.at(source);
  return feeds.contains(feed.via) &&
         (IsDroppedVia(source, feed) || Reaches(graph, feed.via, source));
}

Role RoleOfTable(const Feed& feed) {
  if (feed.links.empty()) return Role::Compute;
  return std::max(std::ranges::min(feed.links, {}, &Link::role).role, Role::Compute);
}

// Of a column that is copied in one place and computed with in another, the latter says more.
bool IsOvershadowed(const Link& link, const Feed& feed) {
  return link.role == Role::Copy && feed.links.contains({link.from, link.to, Role::Compute});
}

}  // namespace

Edges::Edges(const Graph& graph, Level level, bool values_only) : level_(level) {
  for (const auto& [target, feeds] : graph) {
    for (const auto& [source, feed] : feeds) {
      if (IsNeedlessShortcut(graph, feeds, source)) continue;
      const std::string via = IsDroppedVia(source, feed) ? "" : feed.via;
      if (level == Level::Tables) {
        edges_.push_back({{source}, {target}, RoleOfTable(feed), via});
        continue;
      }
      for (const Link& link : feed.links) {
        if (IsOvershadowed(link, feed)) continue;
        edges_.push_back({{source, link.from}, {target, link.to}, link.role, via});
      }
    }
  }
  if (values_only) std::erase_if(edges_, [](const Edge& edge) { return !GivesValue(edge.role); });
  for (const Edge& edge : edges_) {
    into_[edge.to].push_back(&edge);
    out_of_[edge.from].push_back(&edge);
  }
}

std::vector<const Edge*> Edges::Next(const Vertex& vertex, Direction direction) const {
  std::vector<const Edge*> next;
  const auto& index = direction == Direction::Upstream ? into_ : out_of_;
  const auto add = [&](const Vertex& key) {
    if (const auto found = index.find(key); found != index.end()) {
      next.insert(next.end(), found->second.begin(), found->second.end());
    }
  };
  add(vertex);
  if (direction == Direction::Upstream && !vertex.column.empty()) add({vertex.table});
  std::ranges::stable_partition(next, [](const Edge* edge) { return GivesValue(edge->role); });
  return next;
}

std::vector<const Edge*> Answer(const Question& question, const Edges& edges) {
  std::set<const Edge*> found;
  if (question.starts.empty()) {
    for (const Edge& edge : edges.all()) found.insert(&edge);
  }
  for (const Direction direction : question.directions) {
    std::set<Vertex> seen(question.starts.begin(), question.starts.end());
    std::vector<Vertex> frontier = question.starts;
    for (size_t depth = 0; depth < question.depth && !frontier.empty(); ++depth) {
      for (const Vertex& vertex : std::exchange(frontier, {})) {
        for (const Edge* edge : edges.Next(vertex, direction)) {
          found.insert(edge);
          const Vertex& beyond = edge->Toward(direction);
          if (edges.LeadsOn(*edge) && seen.insert(beyond).second) frontier.push_back(beyond);
        }
      }
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace skep::lineage
