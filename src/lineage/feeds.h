#pragma once

// What the rows of one table came from, as plain data. A table or view goes by "database.name".
// Anything outside the catalog has a colon in its name: a location, a table of another database, or
// a table that was dropped.

#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace skep::lineage {

// What a source's column does for a target. They are stored by number.
enum class Role : uint8_t {
  Copy,     // Its value arrives unchanged, or only cast.
  Compute,  // The value is computed from it.
  Filter,
  Join,
  Group,
};

constexpr bool GivesValue(Role role) { return role <= Role::Compute; }
// The role of a column that has `far` for another, which in turn has `near` for the target.
Role Chain(Role far, Role near);
std::string_view NameOf(Role role);

// An empty column stands for the rows themselves: what count(*) reads, and what WHERE decides.
struct Link {
  std::string from;
  std::string to;
  Role role = Role::Copy;

  auto operator<=>(const Link&) const = default;
};

// What one source gives one target.
struct Feed {
  std::set<Link> links;
  std::string via;  // The table that the rows passed through, if it was temporary or is dropped.

  bool operator==(const Feed&) const = default;
};

using Feeds = std::map<std::string, Feed>;   // By source.
using Graph = std::map<std::string, Feeds>;  // By target.

inline constexpr std::string_view kDroppedPrefix = "dropped:";
bool IsInCatalog(std::string_view name);

void Merge(Feeds& feeds, const Feeds& more);
// Puts the sources of a table that is going away in its place.
void Bypass(Feeds& feeds, const std::string& table, const Feeds& its_feeds);

}  // namespace skep::lineage
