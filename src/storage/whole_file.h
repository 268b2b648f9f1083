#pragma once

// Small files, such as scripts and reports, read or written in one piece.

#include <string>
#include <string_view>

namespace skep {

// All that can be read from a descriptor. The name is for messages.
std::string ReadToEnd(int descriptor, std::string_view name);
std::string ReadFile(const std::string& path);
// Creates missing folders too. Users' data goes through a Commit instead.
void WriteFile(const std::string& path, std::string_view bytes);

}  // namespace skep
