#pragma once

// The library's public face: runs scripts as Hive's command line does.

#include <string>
#include <string_view>

#include "base/notice.h"
#include "session/session_state.h"

namespace skep {

struct Script;
struct ScriptStatement;

class Session {
 public:
  static constexpr int kInterruptedStatus = 130;

  SessionState& state() { return state_; }

  // Prints results and errors, and returns the exit status. The name is for messages.
  int RunScript(std::string_view script, std::string_view name);
  // The same for bytes in skep.script.encoding, with any line endings.
  int RunEncoded(std::string_view bytes, std::string_view name);
  // The same for a file of this machine, or one named hdfs://. Throws if it cannot be read.
  int RunFile(const std::string& path);

  // Whether QUIT has been run. Nothing runs after it, until Resume.
  bool has_quit() const { return has_quit_; }
  void Resume() { has_quit_ = false; }

  bool echo_statements = false;

 private:
  int RunAndReport(const ScriptStatement& statement, const Script& script);
  int RunCommand(std::string_view command);
  int RunSourceCommand(std::string_view path);
  void RunSql(std::string_view text);

  SessionState state_;
  int open_files_ = 0;
  bool has_quit_ = false;
};

// Prints each warning the first time that it is given.
NoticeHandler WarnOnce(const Console& console);

}  // namespace skep
