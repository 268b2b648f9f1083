#include "check/silences.h"

#include <algorithm>

#include "session/commands/commands.h"

namespace skep::check {
namespace {

constexpr std::string_view kMarker = "skep:ignore";
constexpr std::string_view kForFile = "-file";

// The list ends with the line or the comment, or where a reason follows a colon.
std::vector<std::string> ListedNames(std::string_view text) {
  std::string list(text.substr(0, text.find_first_of("\n*:(")));
  std::ranges::replace(list, ',', ' ');
  return SplitWords(list, false);
}

}  // namespace

Silences::Silences(std::string_view script, Span stretch) {
  const std::string_view text = script.substr(0, stretch.end);
  for (size_t at = stretch.begin; (at = text.find(kMarker, at)) != std::string_view::npos;) {
    const Span marker{static_cast<uint32_t>(at), static_cast<uint32_t>(at + kMarker.size())};
    at = marker.end;
    const bool is_for_file = text.substr(at).starts_with(kForFile);
    WarningNames& names = is_for_file ? in_file : here;
    const std::vector<std::string> listed =
        ListedNames(text.substr(at + (is_for_file ? kForFile.size() : 0)));
    for (const std::string& name : listed) {
      names.insert(name);
      if (std::string fault = FaultInWarningName(name); !fault.empty()) {
        faults.emplace_back(Warning::Notice, marker, std::move(fault));
      }
    }
    if (!listed.empty()) continue;
    for (const WarningKind& kind : WarningKinds()) names.emplace(kind.name);
  }
}

}  // namespace skep::check
