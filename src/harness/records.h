#pragma once

// The records of a .test file. docs/testing.md describes them.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "catalog/table.h"

namespace skep::harness {

struct Place {
  std::string file;
  size_t line = 0;

  std::string ToString() const;
  Place Below(size_t lines) const { return {file, line + lines}; }
  // A mistake in the test itself.
  Error Mistake(std::string_view problem, std::string hint = {}) const;
};

enum class RecordKind {
  Test,
  Clock,
  Zone,
  Env,
  File,
  Rows,
  Script,
  Program,
  Statement,
  Query,
  Expect,
  Error,
  Warning,
};

struct Record {
  RecordKind kind;
  Place place;
  std::string folder;    // Of its file, in full.
  std::string heading;   // The first line.
  std::string argument;  // What follows its first word.
  // These three are the argument in pieces, for the kinds that have them.
  std::vector<std::string> words;
  Properties pairs;    // NAME=VALUE
  std::string source;  // The path after `from`, from the test file's folder.
  std::vector<std::string> body;
  std::optional<std::vector<std::string>> expected;  // The lines after `----`.

  bool Asserts() const;
  // A path as the record gives it, from the folder of its file.
  std::string PathOf(const std::string& path) const;
};

// Throws at the first record that is malformed.
std::vector<Record> ReadRecords(const std::string& path);

// In full, with links followed.
std::string FolderOf(const std::string& file);

// A file of UTF-8, or of what its byte order mark says, with \n for every line end.
std::string ReadText(const std::string& path);

}  // namespace skep::harness
