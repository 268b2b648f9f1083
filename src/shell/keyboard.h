#pragma once

#include <optional>
#include <string>
#include <utility>

namespace skep::shell {

// What is typed or pasted into a terminal in raw mode, a character at a time. A paste is read whole
// at once, since the terminal would garble what is left of it while a statement runs.
class Keyboard {
 public:
  struct Key {
    char32_t character;
    bool is_pasted;  // So it is text, even if it is a control character.
  };

  // Call it on entering raw mode.
  void TakeTypedAhead();
  // Waits for a key. Empty once the terminal is gone.
  std::optional<Key> Next();
  bool has_more() const { return !Rest().empty(); }
  void Discard();

  // Why what has been read since the last call is not what the user meant; null if it is.
  const char* TakeFault() { return std::exchange(fault_, nullptr); }

 private:
  std::string_view Rest() const { return std::string_view(bytes_).substr(position_); }
  bool ReadMore(int milliseconds);
  bool Fill();
  bool Skip(std::string_view marker);
  char32_t Decode();

  std::string bytes_;
  size_t position_ = 0;
  bool is_in_paste_ = false;
  const char* fault_ = nullptr;
};

}  // namespace skep::shell
