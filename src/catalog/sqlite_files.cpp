#include "catalog/sqlite_files.h"

#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/Database.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.h"
#include "base/format.h"

namespace skep {
namespace {

constexpr int kBusyTimeoutMs = 60 * 1000;

std::string AddressOf(const std::string& path) {
  std::string address = "file:";
  for (const unsigned char c : path) address += Format("%{:02x}", c);
  return address;
}

}  // namespace

Descriptor TakeTurnToCreate(const std::string& folder) {
  Descriptor turn(folder, O_RDONLY);
  if (flock(turn.get(), LOCK_EX) != 0) throw SystemError("lock", folder);
  return turn;
}

void CopyDatabase(const std::string& folder, const std::string& name, SQLite::Database& copy) {
  const std::string path = folder + name;
  if (access(path.c_str(), R_OK) != 0) {
    if (errno == ENOENT) return;
    throw SystemError("read", path);
  }
  // SQLite reads through a log beside the file, which only a connection that may write removes
  // again. Where there is none and none can be made, the file alone holds everything.
  const bool is_alone = (access(folder.c_str(), W_OK) != 0 || access(path.c_str(), W_OK) != 0) &&
                        access((path + "-wal").c_str(), F_OK) != 0;
  SQLite::Database original(AddressOf(path) + (is_alone ? "?immutable=1" : ""),
                            SQLite::OPEN_READWRITE | SQLite::OPEN_URI, kBusyTimeoutMs);
  // Starting to read makes it wait for a busy file, which the backup would not.
  original.exec("BEGIN; PRAGMA user_version");
  SQLite::Backup(copy, original).executeStep();
}

}  // namespace skep
