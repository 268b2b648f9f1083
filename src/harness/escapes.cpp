#include "harness/escapes.h"

#include <utf8proc.h>

#include <charconv>

#include "base/format.h"
#include "base/strings.h"
#include "types/utf8.h"

namespace skep::harness {
namespace {

// Those of a file's text come first.
constexpr std::string_view kLetters = "tnr\\\"bf/";
constexpr std::string_view kMeanings = "\t\n\r\\\"\b\f/";
constexpr size_t kFileEscapes = 4;

// Takes `prefix` and exactly so many hexadecimal digits.
std::optional<uint32_t> TakeCode(std::string_view& text, std::string_view prefix, size_t digits) {
  if (!text.starts_with(prefix) || text.size() < prefix.size() + digits) return std::nullopt;
  const std::string_view number = text.substr(prefix.size(), digits);
  uint32_t code = 0;
  if (std::from_chars(number.begin(), number.end(), code, 16).ptr != number.end()) return {};
  text.remove_prefix(prefix.size() + digits);
  return code;
}

bool TakeEscape(std::string_view& text, std::string_view letters, std::string& out) {
  if (const auto byte = TakeCode(text, "\\x", 2)) {
    out += static_cast<char>(*byte);
    return true;
  }
  if (text.size() < 2 || text[0] != '\\' || letters.find(text[1]) == std::string_view::npos) {
    return false;
  }
  out += kMeanings[letters.find(text[1])];
  text.remove_prefix(2);
  return true;
}

bool TakeUnicodeEscape(std::string_view& text, std::string& out) {
  std::optional<uint32_t> code = TakeCode(text, "\\u", 4);
  if (code && *code >> 11 == 0xD800 >> 11) {
    const uint32_t low = TakeCode(text, "\\u", 4).value_or(0);
    if (*code >= 0xDC00 || low >> 10 != 0xDC00 >> 10) return false;
    code = 0x10000 + ((*code & 0x3FF) << 10) + (low & 0x3FF);
  }
  if (code) utf8::Append(*code, out);
  return code.has_value();
}

bool IsInvisible(char32_t character) {
  const utf8proc_property_t* property = utf8proc_get_property(static_cast<int32_t>(character));
  switch (property->category) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CF:
    case UTF8PROC_CATEGORY_CN:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
    case UTF8PROC_CATEGORY_ZS:
      return character != ' ';
    default:
      return property->ignorable != 0;
  }
}

std::string UnicodeEscape(uint32_t code) {
  if (code < 0x10000) return Format("\\u{:04x}", code);
  return Format("\\u{:04x}\\u{:04x}", 0xD800 + ((code - 0x10000) >> 10), 0xDC00 + (code & 0x3FF));
}

// Escapes what is invisible or is not UTF-8, but for the characters in `kept`, and those in `also`.
std::string Escaped(std::string_view bytes, std::string_view kept, std::string_view also) {
  std::string out;
  for (size_t at = 0; at < bytes.size();) {
    const size_t start = at;
    const char32_t character = utf8::Decode(bytes, at);
    const std::string_view piece = bytes.substr(start, at - start);
    const bool is_escaped = IsInvisible(character) ? kept.find(piece) == std::string_view::npos
                                                   : also.find(piece) != std::string_view::npos;
    if (character == utf8::kReplacement && piece.size() == 1) {
      out += Format("\\x{:02x}", static_cast<uint8_t>(piece[0]));
    } else if (!is_escaped) {
      out += piece;
    } else if (const size_t known = kMeanings.find(piece); known != std::string_view::npos) {
      out += {'\\', kLetters[known]};
    } else {
      out += UnicodeEscape(character);
    }
  }
  return out;
}

}  // namespace

std::string Unescaped(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    if (TakeEscape(text, kLetters.substr(0, kFileEscapes), out)) continue;
    out += text.front();
    text.remove_prefix(1);
  }
  return out;
}

std::optional<std::string> TakeQuoted(std::string_view& text) {
  if (!text.starts_with('"')) return std::nullopt;
  std::string out;
  for (std::string_view rest = text.substr(1); !rest.empty();) {
    if (rest.front() == '"') {
      text = rest.substr(1);
      return out;
    }
    if (rest.front() != '\\') {
      out += rest.front();
      rest.remove_prefix(1);
    } else if (!TakeEscape(rest, kLetters, out) && !TakeUnicodeEscape(rest, out)) {
      break;
    }
  }
  return std::nullopt;
}

std::string InQuotes(std::string_view bytes) { return '"' + Escaped(bytes, "", "\"\\|") + '"'; }

std::string Visible(std::string_view bytes) {
  const bool is_plain = !bytes.empty() && bytes.front() != '"' && Trim(bytes) == bytes &&
                        Escaped(bytes, "", "|") == bytes;
  return is_plain ? std::string(bytes) : InQuotes(bytes);
}

std::string Printable(std::string_view bytes) { return Escaped(bytes, "\n\t", ""); }

}  // namespace skep::harness
