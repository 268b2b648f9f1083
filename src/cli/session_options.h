#pragma once

#include <string>

#include "cli/command_line.h"

namespace skep {

struct SessionState;

// What every command that reads HiveQL is told about its session.
struct SessionOptions {
  // Declares --database, --hiveconf and --hivevar.
  void AddTo(CommandSyntax syntax);
  // Applies hive-site.xml, then the settings and variables. The database is left to the caller.
  void Configure(SessionState& state) const;

  std::string database;
  Properties settings;
  Properties variables;
};

}  // namespace skep
