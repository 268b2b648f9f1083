#pragma once

#include <functional>
#include <memory>
#include <string>

#include "catalog/table.h"
#include "lineage/feeds.h"

namespace SQLite {
class Database;
class Statement;
}  // namespace SQLite

namespace skep::lineage {

// The feeds of all targets, in SQLite. It holds a row for each source of each target, so a job that
// is run again only reads it. Failures are thrown as std::exception.
class Store {
 public:
  // In memory, and empty.
  Store();
  // The file of a state folder, which many processes share. It is created if need be.
  explicit Store(const std::string& state_folder);
  ~Store();

  static bool Exists(const std::string& state_folder);
  // Reads that file without changing or creating it.
  static Graph Read(const std::string& state_folder);

  Feeds FeedsOf(const std::string& target);
  Graph All();

  void Add(const std::string& target, const Feeds& feeds);
  void Replace(const std::string& target, const Feeds& feeds);
  // Those that it fed keep its sources.
  void Drop(const std::string& table);
  void Rename(const std::string& table, const std::string& name);
  // From old names to new ones. An empty new name means that the column is gone.
  void RenameColumns(const std::string& table, const Properties& names);

 private:
  using Edit = std::function<void(Feeds&)>;

  SQLite::Statement& Prepared(const char* sql, std::initializer_list<std::string> parameters);
  std::vector<std::string> TargetsOf(const std::string& source);
  void Transact(const std::function<void()>& change);
  void Update(const std::string& target, const Edit& edit);
  void UpdateIfChanged(const std::string& target, const Edit& edit);
  void ForgetOldest(const std::string& target, const std::string& new_source);

  bool is_bounded_ = false;
  std::unique_ptr<SQLite::Database> database_;
  std::map<const char*, std::unique_ptr<SQLite::Statement>> statements_;
};

}  // namespace skep::lineage
