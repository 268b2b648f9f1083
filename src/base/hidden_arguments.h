#pragma once

#include <string_view>

namespace skep {

// Blanks the arguments that may hold a password, which `ps` would show to everyone: the value of
// `flag`, and any that sets a password, as a URL can.
void HidePasswords(int argc, char** argv, std::string_view flag);

}  // namespace skep
