#pragma once

// Backslash escapes: read in test files, and written so that what cannot be seen shows.

#include <optional>
#include <string>
#include <string_view>

namespace skep::harness {

// Decodes \t, \n, \r, \\ and \xNN. Any other backslash stays.
std::string Unescaped(std::string_view text);

// Takes a string in double quotes, with JSON's escapes and \xNN, off the front of the text. None,
// and the text is as it was, if it does not start with a whole one.
std::optional<std::string> TakeQuoted(std::string_view& text);

// In double quotes, as TakeQuoted reads it.
std::string InQuotes(std::string_view bytes);
// The same, only if the text would not be plain to see in a cell of a table.
std::string Visible(std::string_view bytes);
// Safe for a terminal and for XML: it is UTF-8, and of the controls only \n and \t remain.
std::string Printable(std::string_view bytes);

}  // namespace skep::harness
