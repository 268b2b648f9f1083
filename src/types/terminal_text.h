#pragma once

// Text as a terminal shows it.

#include <string>
#include <string_view>

namespace skep {

// In terminal cells. A Chinese character or an emoji takes two, and a combining mark none.
size_t DisplayWidth(std::string_view text);

// As many whole characters as fit in `width` cells, and at least one.
std::string_view PrefixOfWidth(std::string_view text, size_t width);

// On one line, with whatever could move the cursor or command the terminal written as an escape:
// \n, \t, \x1b, \u202e. So are bytes that are not UTF-8.
std::string Harmless(std::string_view text);

// The same for any piece of a longer output, so tabs, line breaks and stray bytes stay as they are.
std::string HarmlessLines(std::string_view text);

}  // namespace skep
