#pragma once

#include <functional>
#include <string>
#include <vector>

#include "check/script_checker.h"
#include "cli/session_options.h"

namespace skep {

// The scripts that `skep check` and `skep lineage` are given, and the session to read them in.
struct CheckedScripts {
  // Declares the options, but not the operands.
  void AddTo(CommandSyntax syntax);
  bool empty() const { return files.empty() && texts.empty(); }
  // Ends the command if a script or the catalog cannot be read. `then` runs on the same large
  // stack.
  void Check(
      check::ScriptChecker& checker, CommandLine& line,
      const std::function<void()>& then = [] {}) const;

  std::vector<std::string> files;  // "-" is standard input.
  std::vector<std::string> texts;  // These come after the files.
  SessionOptions session;
};

}  // namespace skep
