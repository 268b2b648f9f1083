#pragma once

// What the catalog adds to a graph of lineage.

#include <string>
#include <vector>

#include "lineage/render.h"

namespace skep {

struct SessionState;

enum class Views { All, Mentioned };

// A view comes from whatever its query names now, whenever and wherever it was created.
void AddViews(lineage::Graph& graph, Views views, SessionState& session);

// What a user means by [database.]table[.column]. With `by_column`, a table stands for all its
// columns. Throws if there is no such thing.
std::vector<lineage::Vertex> FindVertices(const std::string& written, bool by_column,
                                          const lineage::Graph& graph, SessionState& session);

lineage::NodeKind KindOf(const std::string& name, SessionState& session);

}  // namespace skep
