#pragma once

#include <memory>

#include "shell/draft.h"

namespace skep::shell {

enum class Input { Line, Dropped, Ended };

// While it waits for a whole line, a terminal keeps this much of it and silently drops the rest.
constexpr size_t kLongestCookedLine = 4095;
constexpr char kLineTooLong[] =
    "the line is too long for the terminal, so the statement was dropped; run it with -f or SOURCE";

class LineReader {
 public:
  virtual ~LineReader() = default;

  // Prompts, and adds what is typed to the draft.
  virtual Input Read(Draft& draft) = 0;
  // For the history.
  virtual void Remember(const std::string& /*statement*/) {}
  // Forgets what was typed or pasted ahead.
  virtual void Discard() {}
};

// With editing, history and completion. Null if the terminal or the machine cannot have those.
std::unique_ptr<LineReader> MakeEditor(SessionState& session);

}  // namespace skep::shell
