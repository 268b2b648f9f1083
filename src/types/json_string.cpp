#include "types/json_string.h"

#include "types/utf8.h"
#include "types/value_text.h"

namespace skep {

std::string JsonString(std::string_view text) {
  std::string valid;
  for (size_t at = 0; at < text.size();) utf8::Append(utf8::Decode(text, at), valid);
  std::string json;
  AppendJsonString(valid, json);
  return json;
}

}  // namespace skep
