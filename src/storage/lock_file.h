#pragma once

// Every lock between processes is one byte of one empty file in the state folder. The kernel frees
// them when their holder dies, so none is ever stale and none leaves anything to clear away.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/descriptor.h"

namespace skep {

enum class LockMode { Shared, Exclusive };

// A byte of the file. Its top bits say what it stands for.
enum class LockId : uint64_t {
  Turnstile,  // Keeps a stream of readers from starving a commit.
  Commit,     // Exclusive while files move; shared while they are listed.
};
// Held by a session for as long as it lives.
LockId SessionLock(uint64_t session);
// Held by a statement that changes a table or database, or works in a database.
LockId NameLock(std::string_view name);
// Held by a query that listed its files after this commit and before the next.
LockId LeaseLock(int64_t last_commit);

// Locks belong to the object, not the process: two objects exclude each other.
class LockFile {
 public:
  // Unlocks when destroyed.
  class Held {
   public:
    Held(LockFile& file, LockId id) : file_(&file), id_(id) {}
    Held(Held&& other) noexcept : file_(std::exchange(other.file_, nullptr)), id_(other.id_) {}
    ~Held();

   private:
    LockFile* file_;
    LockId id_;
  };

  // Creates the state folder if need be.
  explicit LockFile(const std::string& state_folder);
  // For a session that shares nothing: every lock is granted at once.
  LockFile() = default;

  [[nodiscard]] Held Lock(LockId id, LockMode mode);
  [[nodiscard]] std::optional<Held> TryLock(LockId id, LockMode mode = LockMode::Exclusive);
  // LockId::Commit, by way of the turnstile.
  [[nodiscard]] Held LockCommits(LockMode mode);
  // Whether another object holds any lock from `first` up to, but without, `end`.
  bool AnyHeld(LockId first, LockId end) const;

 private:
  std::string path_;
  Descriptor descriptor_;
};

}  // namespace skep
