#pragma once

// Files read, written or copied in one piece, outside any commit.

#include <string>
#include <string_view>

namespace skep {

// All that can be read from a descriptor. The name is for messages.
std::string ReadToEnd(int descriptor, std::string_view name);
std::string ReadFile(const std::string& path);
// Creates missing folders too.
void WriteFile(const std::string& path, std::string_view bytes);
// A file, or a folder with all that is in it. Programs stay executable. Replaces no file.
void CopyTree(const std::string& from, const std::string& to);

}  // namespace skep
