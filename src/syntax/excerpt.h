#pragma once

#include <string>
#include <string_view>

#include "base/error.h"
#include "syntax/script.h"

namespace skep {

// From 1. A column counts characters.
struct Position {
  size_t line = 1;
  size_t column = 1;
};

// Of a byte of a statement, in its script.
Position PositionOf(const Script& script, const ScriptStatement& statement, size_t offset);

// Shows a span of a statement in its script, in three indented lines:
//   report.hql:1:8
//   SELECT amuont FROM sales;
//          ^~~~~~ note
std::string Excerpt(const Script& script, const ScriptStatement& statement, Span span,
                    std::string_view note);
// The last two of those lines.
std::string MarkedLine(const Script& script, const ScriptStatement& statement, Span span,
                       std::string_view note);

}  // namespace skep
