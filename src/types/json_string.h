#pragma once

#include <string>
#include <string_view>

namespace skep {

// In quotes, as valid JSON: bytes that are not UTF-8 become U+FFFD.
std::string JsonString(std::string_view text);

}  // namespace skep
