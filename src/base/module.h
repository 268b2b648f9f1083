#pragma once

#include <string>
#include <string_view>

namespace skep {

// A file that comes with skep, from its path in the build folder, such as "share/zoneinfo".
std::string InstalledPath(std::string_view relative);

// Loads lib/skep_NAME.so for good, and returns the address of its `skep_module`.
const void* LoadModule(std::string_view name);

}  // namespace skep
