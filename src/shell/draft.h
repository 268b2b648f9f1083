#pragma once

#include <string>
#include <string_view>

#include "session/session_state.h"

namespace skep::shell {

// The statement that is being typed, less any prompts that were pasted along with it.
class Draft {
 public:
  explicit Draft(const SessionState& session) : session_(&session) {}

  // `hive (db)> `, or for the later lines of a statement, a `>` below that one's.
  std::string Prompt() const;

  // One line or several, without the last line break.
  void Add(std::string_view lines);
  // Whether a statement has begun and not ended.
  bool is_open() const { return is_open_; }
  // Each line ends with a break.
  const std::string& text() const { return text_; }

  // Starts afresh. Returns what to run, which is empty if there were only comments.
  std::string Take();

 private:
  void AddLine(std::string_view line);
  std::string_view WithoutFirstPrompt(std::string_view line);
  bool Parses(std::string_view script) const;

  const SessionState* session_;
  std::string text_;
  bool is_open_ = false;
  size_t pasted_prompt_size_ = 0;  // Of the first line's, up to its `>`.
};

}  // namespace skep::shell
