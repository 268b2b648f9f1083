#pragma once

#include <span>
#include <string>

#include "check/finding.h"
#include "syntax/excerpt.h"

namespace skep::check {

// A finding, at its place in a file.
struct Diagnostic {
  Finding finding;
  std::string file;
  Position begin;
  Position end;         // Just past the last character.
  std::string excerpt;  // The line, and under it the caret and the hint.
};

// As compilers print it.
std::string AsText(const Diagnostic& diagnostic);
// One document: {"errors": 1, "warnings": 0, "diagnostics": [...]}.
std::string AsJson(std::span<const Diagnostic> diagnostics);
// "2 errors, 1 warning"
std::string Summary(std::span<const Diagnostic> diagnostics);

size_t CountErrors(std::span<const Diagnostic> diagnostics);

}  // namespace skep::check
