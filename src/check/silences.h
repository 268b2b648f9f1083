#pragma once

#include <set>
#include <string>
#include <string_view>

#include "check/finding.h"

namespace skep::check {

using WarningNames = std::set<std::string, std::less<>>;

// Reads the comments `-- skep:ignore NAME, ...` and `-- skep:ignore-file NAME, ...` in a stretch of
// a script. Without names, they stand for all warnings.
struct Silences {
  Silences(std::string_view script, Span stretch);

  WarningNames here;
  WarningNames in_file;
  Findings faults;  // Their spans are within the script.
};

}  // namespace skep::check
