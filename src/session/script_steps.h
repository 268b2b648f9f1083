#pragma once

// What running a script and checking one do alike.

#include <string>
#include <string_view>
#include <vector>

#include "syntax/substitution.h"

namespace skep {

struct SessionState;

// How deep SOURCE may nest.
inline constexpr int kMaxOpenFiles = 100;

// The .hiverc files that a session starts with.
std::vector<std::string> FindRcFiles();
// The bytes of a file of this machine, or of one named hdfs://.
std::string ReadScriptFile(const std::string& path, SessionState& state);
Substitution WithVariables(std::string_view text, const SessionState& state);
// `word` is "quit" or "exit".
void CheckQuitCommand(std::string_view word, std::string_view rest);

// Call it within a catch block.
Error CurrentError();

}  // namespace skep
