#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "check/report.h"
#include "check/silences.h"
#include "check/statement_checker.h"
#include "session/rehearsal.h"
#include "session/session_state.h"

namespace skep::check {

// Goes through scripts in the order given, as one session that runs nothing and changes nothing.
class ScriptChecker {
 public:
  // With a store, it traces the scripts' lineage into that, and looks for no warnings.
  explicit ScriptChecker(lineage::Store* lineage = nullptr);
  ~ScriptChecker();

  SessionState& session() { return session_; }
  // Enters a database, unless the name is empty, and reads any .hiverc, as `hive` does.
  void Start(const std::string& database);
  // The bytes are as in a file. The name is for messages.
  void Check(std::string_view bytes, const std::string& name);

  // In the order of the scripts.
  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

  WarningNames ignored;

 private:
  class Listener;

  void CheckEncoded(std::string_view bytes, const std::string& name);
  void CheckText(const Script& script);
  Findings CheckStatement(const ScriptStatement& statement);
  void CheckCommand(std::string_view command);
  void CheckSourced(const std::string& path);
  void Report(Finding finding, const Script& script, const ScriptStatement& statement);

  Rehearsal rehearsal_;
  std::unique_ptr<Listener> listener_;
  SessionState session_;
  StatementChecker statements_{session_};
  std::vector<std::string> open_files_;
  bool has_quit_ = false;
  std::vector<Diagnostic> diagnostics_;
  std::set<std::string> reported_;  // A file may be sourced many times.
};

}  // namespace skep::check
