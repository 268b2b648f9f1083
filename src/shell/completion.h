#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "session/session_state.h"

namespace skep::shell {

struct Completion {
  std::string word;  // What has been typed of it.
  std::vector<std::string> choices;
  // The one choice, or as much as all have in common. Empty if that would add nothing.
  std::string replacement;
};

// What can stand at the cursor, which is between the two texts. Never throws.
Completion CompleteAt(std::string_view before, std::string_view after, SessionState& session);

// Lines that list the choices, or the first of very many.
std::string InColumns(const std::vector<std::string>& choices, size_t width);

}  // namespace skep::shell
