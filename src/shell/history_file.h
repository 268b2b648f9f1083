#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace skep::shell {

// One user's statements, a line each, in the state folder. Any number of shells may add to it.
// Both functions throw an Error if the file cannot be used.
class HistoryFile {
 public:
  static constexpr size_t kMostStatements = 10'000;

  explicit HistoryFile(std::string state_folder);

  // Oldest first. Drops the oldest from a file that has grown too long.
  std::vector<std::string> Load() const;
  // Leaves out a statement that may hold a secret, or is huge.
  void Append(std::string_view statement) const;

 private:
  std::string folder_;
  std::string path_;
};

}  // namespace skep::shell
