#include "shell/history_search.h"

#include <algorithm>

#include "base/format.h"
#include "base/strings.h"
#include "types/utf8.h"

namespace skep::shell {

bool HistorySearch::Take(char32_t key) {
  constexpr char32_t kControlR = 0x12;
  constexpr char32_t kDelete = 0x7F;
  if (key == kControlR) {
    FindBefore(found_);
  } else if (key == kDelete || key == '\b') {
    pattern_.resize(utf8::Prefix(pattern_, std::max<size_t>(utf8::Length(pattern_), 1) - 1).size());
    FindBefore(statements_.size());
  } else if (key >= ' ') {
    utf8::Append(key, pattern_);
    FindBefore(std::min(found_ + 1, statements_.size()));
  } else {
    return false;
  }
  return true;
}

void HistorySearch::FindBefore(size_t end) {
  const std::string wanted = Lower(pattern_);
  while (end > 0 && Lower(statements_[end - 1]).find(wanted) == std::string::npos) --end;
  has_failed_ = end == 0;
  if (!has_failed_) found_ = end - 1;
}

std::string HistorySearch::Prompt() const {
  return Format("{} ({})> ", has_failed_ ? "not found" : "search", pattern_);
}

const std::string* HistorySearch::Match() const {
  return found_ < statements_.size() ? &statements_[found_] : nullptr;
}

}  // namespace skep::shell
