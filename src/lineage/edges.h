#pragma once

// A graph as it is shown: edges between tables, or between columns.

#include <map>
#include <string>
#include <vector>

#include "lineage/feeds.h"

namespace skep::lineage {

enum class Level { Tables, Columns };
enum class Direction { Upstream, Downstream };

// Without a column, it is the table as a whole.
struct Vertex {
  std::string table;
  std::string column;

  auto operator<=>(const Vertex&) const = default;
};

struct Edge {
  Vertex from;
  Vertex to;
  // Between tables: Compute if any value flows, and otherwise the first role that any column has.
  Role role = Role::Compute;
  std::string via;

  const Vertex& Toward(Direction direction) const {
    return direction == Direction::Upstream ? from : to;
  }
};

class Edges {
 public:
  // With `values_only`, it leaves out what only filters, joins or groups.
  Edges(const Graph& graph, Level level, bool values_only);
  Edges(const Edges&) = delete;

  Level level() const { return level_; }
  const std::vector<Edge>& all() const { return edges_; }

  // Those that give values come first. Upstream of a column is also what decides its table's rows.
  std::vector<const Edge*> Next(const Vertex& vertex, Direction direction) const;
  // Whether a walk goes on beyond an edge. One among columns follows values only.
  bool LeadsOn(const Edge& edge) const { return level_ == Level::Tables || GivesValue(edge.role); }

 private:
  Level level_;
  std::vector<Edge> edges_;
  std::map<Vertex, std::vector<const Edge*>> into_;
  std::map<Vertex, std::vector<const Edge*>> out_of_;
};

// What the user asks to see.
struct Question {
  std::vector<Vertex> starts;  // None: everything.
  std::vector<Direction> directions;
  size_t depth = SIZE_MAX;
};

// The edges that answer it, each once.
std::vector<const Edge*> Answer(const Question& question, const Edges& edges);

}  // namespace skep::lineage
