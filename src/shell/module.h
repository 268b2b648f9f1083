#pragma once

namespace skep {

class Session;

// What lib/skep_shell.so offers as its `skep_module`.
struct ShellModule {
  // Reads statements from the terminal until QUIT or the end of input. Errors do not end it, and
  // Ctrl-C only stops the running statement or drops the one being typed.
  int (*run)(Session& session);
};

}  // namespace skep
