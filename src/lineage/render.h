#pragma once

#include <functional>
#include <string>

#include "lineage/edges.h"

namespace skep::lineage {

// Missing: it is not in the catalog, though no drop of it was recorded.
enum class NodeKind { Table, View, Temporary, Missing, Dropped, Files, External };

// The kind of a name that is in the catalog's form.
using KindLookup = std::function<NodeKind(const std::string& name)>;

std::string AsTree(const Question& question, const Edges& edges, const KindLookup& look_up);
std::string AsJson(const Question& question, const Edges& edges, const KindLookup& look_up);
std::string AsMermaid(const Question& question, const Edges& edges, const KindLookup& look_up);

}  // namespace skep::lineage
