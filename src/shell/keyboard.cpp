#include "shell/keyboard.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "shell/line_reader.h"
#include "types/utf8.h"

namespace skep::shell {
namespace {

constexpr std::string_view kPasteBegins = "\033[200~";
constexpr std::string_view kPasteEnds = "\033[201~";

// In milliseconds.
constexpr int kForever = -1;
constexpr int kPauseInBurst = 20;
constexpr int kPauseInKey = 100;
constexpr int kPauseInPaste = 2000;

}  // namespace

bool Keyboard::ReadMore(int milliseconds) {
  pollfd terminal{.fd = STDIN_FILENO, .events = POLLIN};
  while (true) {
    const int ready = poll(&terminal, 1, milliseconds);
    char block[kLongestCookedLine + 1];
    const ssize_t size = ready > 0 ? read(STDIN_FILENO, block, sizeof block) : ready;
    if (size > 0) bytes_.append(block, size);
    if (size >= 0 || (errno != EINTR && errno != EAGAIN)) return size > 0;
  }
}

void Keyboard::TakeTypedAhead() {
  const size_t start = bytes_.size();
  if (!ReadMore(0)) return;
  // The terminal has kept a Ctrl-D as a zero.
  std::replace(bytes_.begin() + start, bytes_.end(), '\0', '\x04');
  const std::string_view typed = std::string_view(bytes_).substr(start);
  if (std::min(typed.find('\n'), typed.size()) >= kLongestCookedLine) fault_ = kLineTooLong;
  while (ReadMore(kPauseInBurst)) continue;
}

bool Keyboard::Fill() {
  constexpr size_t kLongestKey = 8;
  bytes_.clear();
  position_ = 0;
  is_in_paste_ = is_in_paste_ && ReadMore(kPauseInPaste);
  if (!is_in_paste_ && !ReadMore(kForever)) return false;
  while (bytes_.size() > kLongestKey && ReadMore(kPauseInBurst)) continue;
  return true;
}

bool Keyboard::Skip(std::string_view marker) {
  while (Rest().size() < marker.size() && marker.starts_with(Rest()) && ReadMore(kPauseInKey))
    continue;
  if (!Rest().starts_with(marker)) return false;
  position_ += marker.size();
  return true;
}

char32_t Keyboard::Decode() {
  const size_t start = position_;
  const auto first = static_cast<uint8_t>(bytes_[start]);
  const size_t size = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : first >= 0xC0 ? 2 : 1;
  while (Rest().size() < size && ReadMore(kPauseInKey)) continue;
  const char32_t character = utf8::Decode(bytes_, position_);
  if (first >= 0x80 && position_ == start + 1) {
    fault_ =
        "the terminal sent text that is not UTF-8, so the statement was dropped; name its "
        "encoding, as in SET skep.script.encoding=GBK;";
  }
  return character;
}

std::optional<Keyboard::Key> Keyboard::Next() {
  while (true) {
    if (Rest().empty() && !Fill()) return std::nullopt;
    const bool begins = Skip(kPasteBegins);
    if (!begins && !Skip(kPasteEnds)) break;
    is_in_paste_ = begins;
  }
  const char32_t character = Decode();
  if (character == '\r' || character == '\n') {
    if (Rest().starts_with(character == '\r' ? '\n' : '\r')) ++position_;
    return Key{'\n', is_in_paste_};
  }
  // Not every terminal marks a paste, but nobody types a Tab and the next key at the same instant.
  const bool is_in_burst =
      character == '\t' && Rest().find_first_not_of('\t') != std::string_view::npos;
  return Key{character, is_in_paste_ || is_in_burst};
}

void Keyboard::Discard() { *this = {}; }

}  // namespace skep::shell
