#pragma once

#include <span>
#include <string>
#include <vector>

#include "lineage/feeds.h"
#include "plan/named_source.h"

namespace skep::lineage {

struct Traced {
  Feeds feeds;
  std::vector<std::string> temporary_sources;
};

// Follows the columns of an analyzer's plan, which go by `names`, back to the tables and views that
// its statement mentions.
Traced Trace(const Plan& plan, std::span<const std::string> names,
             std::span<const NamedSource> sources);

}  // namespace skep::lineage
