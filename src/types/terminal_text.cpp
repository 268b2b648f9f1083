#include "types/terminal_text.h"

#include <utf8proc.h>

#include <algorithm>

#include "base/format.h"
#include "types/utf8.h"

namespace skep {
namespace {

// Passes what a reader takes for one character, such as a flag or a family, and returns its width.
size_t PassCluster(std::string_view text, size_t& at) {
  constexpr char32_t kAsEmoji = 0xFE0F;
  size_t width = 0;
  utf8proc_int32_t state = 0;
  char32_t character = utf8::Decode(text, at);
  while (true) {
    width += character == kAsEmoji ? 2 : character < 0x80 ? 1 : utf8proc_charwidth(character);
    if (at == text.size()) break;
    size_t after = at;
    const char32_t next = utf8::Decode(text, after);
    if (utf8proc_grapheme_break_stateful(character, next, &state)) break;
    character = next;
    at = after;
  }
  return std::min<size_t>(width, 2);
}

// The two later ranges break lines, or turn round the order of the text that follows.
bool IsControl(char32_t c) {
  return c < ' ' || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069);
}

std::string EscapeOf(char32_t c) {
  if (c == '\n' || c == '\r' || c == '\t') return c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t";
  const auto number = static_cast<uint32_t>(c);
  return c < 0x80 ? Format("\\x{:02x}", number) : Format("\\u{:04x}", number);
}

std::string Escaped(std::string_view text, bool keeps_layout) {
  std::string shown;
  size_t copied = 0;
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    const auto byte = static_cast<uint8_t>(text[at]);
    const char32_t c = byte < 0x80 ? text[at++] : utf8::Decode(text, at);
    const bool is_stray = byte >= 0x80 && at == start + 1;
    if (keeps_layout ? !IsControl(c) || c == '\n' || c == '\t' : !IsControl(c) && !is_stray)
      continue;
    shown += text.substr(copied, start - copied);
    shown += is_stray ? Format("\\x{:02x}", byte) : EscapeOf(c);
    copied = at;
  }
  return shown += text.substr(copied);
}

}  // namespace

size_t DisplayWidth(std::string_view text) {
  if (utf8::IsAscii(text)) return text.size();
  size_t width = 0;
  for (size_t at = 0; at < text.size();) width += PassCluster(text, at);
  return width;
}

std::string_view PrefixOfWidth(std::string_view text, size_t width) {
  size_t end = 0;
  for (size_t at = 0, used = 0; at < text.size(); end = at) {
    used += PassCluster(text, at);
    if (used > width && end > 0) break;
  }
  return text.substr(0, end);
}

std::string Harmless(std::string_view text) { return Escaped(text, false); }

std::string HarmlessLines(std::string_view text) { return Escaped(text, true); }

}  // namespace skep
