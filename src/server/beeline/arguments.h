#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/beeline/row_printer.h"

namespace skep::beeline {

// What both --NAME=VALUE and !set change.
struct Preferences {
  // Throws for a name that it does not know.
  void Set(std::string_view name, std::string_view value);

  Style style;
  bool silent = false;
  bool force = false;
  bool shows_elapsed_time = true;
};

struct Arguments {
  std::optional<std::string> url;
  std::string user;
  std::string password;
  std::vector<std::string> scripts;
  std::optional<std::string> file;
  std::vector<std::string> init_files;
  std::map<std::string, std::string> settings;
  std::map<std::string, std::string> variables;
  Preferences preferences;
  bool help = false;
};

Arguments ParseArguments(int argc, char** argv);
std::string_view Usage();

}  // namespace skep::beeline
