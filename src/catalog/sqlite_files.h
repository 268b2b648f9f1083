#pragma once

// What the SQLite files of the state folder have in common.

#include <string>

#include "base/descriptor.h"

namespace SQLite {
class Database;
}

namespace skep {

// When two processes switch a file to WAL at once, SQLite fails one instead of making it wait. They
// take turns while they hold this.
[[nodiscard]] Descriptor TakeTurnToCreate(const std::string& folder);

// Fills an empty database with one state of a file, if that exists. It works in a folder that is
// read-only, and leaves nothing behind.
void CopyDatabase(const std::string& folder, const std::string& name, SQLite::Database& copy);

}  // namespace skep
