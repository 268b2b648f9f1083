#pragma once

#include <string>
#include <vector>

namespace skep::shell {

// A search back through the history as its pattern is typed. libedit's own stops at a Chinese key.
class HistorySearch {
 public:
  // Oldest first.
  explicit HistorySearch(const std::vector<std::string>& statements)
      : statements_(statements), found_(statements.size()) {}

  // Returns false for a key that ends the search.
  bool Take(char32_t key);

  std::string Prompt() const;
  // Null until something has matched.
  const std::string* Match() const;

 private:
  void FindBefore(size_t end);

  const std::vector<std::string>& statements_;
  std::string pattern_;
  size_t found_;
  bool has_failed_ = false;
};

}  // namespace skep::shell
