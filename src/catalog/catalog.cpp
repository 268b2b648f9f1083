#include "catalog/catalog.h"

#include <algorithm>

#include "base/format.h"
#include "base/strings.h"
#include "catalog/metastore.h"
#include "catalog/record.h"

namespace skep {
namespace {

// Of `SELECT * FROM tables`.
std::vector<TablePtr> ReadTables(Metastore::Query query) {
  std::vector<TablePtr> tables;
  while (query.Next()) {
    Table table = DecodeTable(query.Text(5));
    table.id = query.Integer(0);
    table.database = query.Text(2);
    table.name = query.Text(3);
    table.storage.location = query.Text(4);
    tables.push_back(std::make_shared<const Table>(std::move(table)));
  }
  return tables;
}

// Sorted, together with `names`.
std::vector<std::string> ReadNames(Metastore::Query query, std::vector<std::string> names) {
  while (query.Next()) names.push_back(query.Text(0));
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

void DeleteTable(Metastore& metastore, int64_t id) {
  metastore.Run("DELETE FROM partitions WHERE table_id = ?", id);
  metastore.Run("DELETE FROM storages WHERE table_id = ?", id);
  metastore.Run("DELETE FROM tables WHERE id = ?", id);
}

// `sql` names the first thing that stands in the way of a restore.
void RefuseRestoreIf(Metastore& metastore, TrashId trash, const char* sql, const char* problem,
                     const char* hint) {
  auto query = metastore.Ask(sql, static_cast<int64_t>(trash));
  if (!query.Next()) return;
  throw Error(ErrorCode::Ddl, Format("cannot restore: {} {}", Quoted(query.Text(0)), problem), {},
              hint);
}

}  // namespace

std::optional<Database> Catalog::FindDatabase(const std::string& name) const {
  auto query =
      metastore_.Ask("SELECT definition FROM databases WHERE name = ? AND trash_id = 0", name);
  if (query.Next()) {
    Database database = DecodeDatabase(query.Text(0));
    database.name = name;
    return database;
  }
  if (name != kDefaultDatabase) return std::nullopt;
  return Database{name, "Default Hive database", "", "public", "ROLE"};
}

Database Catalog::GetDatabase(const std::string& name, Span span) const {
  if (auto database = FindDatabase(name)) return *database;
  throw Error(ErrorCode::UnknownDatabase, "Database does not exist: " + Quoted(name), span,
              DidYouMean(name, DatabaseNames()));
}

std::vector<std::string> Catalog::DatabaseNames() const {
  return ReadNames(metastore_.Ask("SELECT name FROM databases WHERE trash_id = 0"),
                   {kDefaultDatabase});
}

void Catalog::PutDatabase(const Database& database) {
  metastore_.Run("INSERT OR REPLACE INTO databases VALUES (?, 0, ?)", database.name,
                 Encode(database));
}

void Catalog::DropDatabase(const std::string& name, TrashId trash) {
  if (trash == TrashId::None) {
    metastore_.Run("DELETE FROM databases WHERE name = ? AND trash_id = 0", name);
    metastore_.Run("DELETE FROM functions WHERE database = ? AND trash_id = 0", name);
  } else {
    metastore_.Run("UPDATE functions SET trash_id = ? WHERE database = ? AND trash_id = 0",
                   static_cast<int64_t>(trash), name);
    metastore_.Run("UPDATE databases SET trash_id = ? WHERE name = ? AND trash_id = 0",
                   static_cast<int64_t>(trash), name);
  }
}

TablePtr Catalog::FindTemporaryTable(const std::string& database, const std::string& name) const {
  for (const TablePtr& table : temporary_tables_) {
    if (table->database == database && table->name == name) return table;
  }
  return nullptr;
}

TablePtr Catalog::FindPermanentTable(const std::string& database, const std::string& name) const {
  const std::vector<TablePtr> tables = ReadTables(metastore_.Ask(
      "SELECT * FROM tables WHERE trash_id = 0 AND database = ? AND name = ?", database, name));
  return tables.empty() ? nullptr : tables.front();
}

TablePtr Catalog::FindTable(const std::string& database, const std::string& name) const {
  const TablePtr temporary = FindTemporaryTable(database, name);
  return temporary ? temporary : FindPermanentTable(database, name);
}

TablePtr Catalog::GetTable(const std::string& database, const std::string& name, Span span) const {
  if (TablePtr table = FindTable(database, name)) return table;
  std::string hint = DidYouMean(name, TableNames(database));
  auto elsewhere =
      metastore_.Ask("SELECT database FROM tables WHERE trash_id = 0 AND name = ?", name);
  if (elsewhere.Next()) {
    hint = Format("did you mean {}?", Quoted(elsewhere.Text(0) + "." + name));
  } else if (!FindDatabase(database)) {
    hint = "there is no database " + Quoted(database);
  }
  const std::string shown = database == kDefaultDatabase ? name : database + "." + name;
  throw Error(ErrorCode::UnknownTable, "Table not found " + Quoted(shown), span, hint);
}

std::vector<std::string> Catalog::TableNames(const std::string& database) const {
  std::vector<std::string> temporary;
  for (const TablePtr& table : temporary_tables_) {
    if (table->database == database) temporary.push_back(table->name);
  }
  return ReadNames(
      metastore_.Ask("SELECT name FROM tables WHERE trash_id = 0 AND database = ?", database),
      std::move(temporary));
}

std::vector<TablePtr> Catalog::Tables(const std::string& database) const {
  std::vector<TablePtr> tables;
  for (const std::string& name : TableNames(database)) {
    if (TablePtr table = FindTable(database, name)) tables.push_back(std::move(table));
  }
  return tables;
}

std::vector<TablePtr> Catalog::PermanentTables() const {
  return ReadTables(
      metastore_.Ask("SELECT * FROM tables WHERE trash_id = 0 ORDER BY database, name"));
}

TablePtr Catalog::FindTableBelow(const std::string& location) const {
  const std::vector<TablePtr> tables = ReadTables(metastore_.Ask(
      "SELECT * FROM tables WHERE trash_id = 0 AND location >= ? AND location < ? LIMIT 1",
      location + '/', location + static_cast<char>('/' + 1)));
  return tables.empty() ? nullptr : tables.front();
}

TablePtr Catalog::AddTable(Table table) {
  if (table.temporary) {
    table.id = --last_temporary_id_;
    return temporary_tables_.emplace_back(std::make_shared<const Table>(std::move(table)));
  }
  metastore_.Run("INSERT INTO tables VALUES (NULL, 0, ?, ?, ?, ?)", table.database, table.name,
                 table.storage.location, Encode(table));
  return FindPermanentTable(table.database, table.name);
}

void Catalog::UpdateTable(const Table& table, bool folder_moved) {
  if (table.temporary) {
    for (TablePtr& known : temporary_tables_) {
      if (known->id == table.id) known = std::make_shared<const Table>(table);
    }
    return;
  }
  auto moved_from = metastore_.Ask("SELECT location FROM tables WHERE id = ? AND location != ?",
                                   table.id, table.storage.location);
  if (moved_from.Next()) {
    RelocatePartitions(table, moved_from.Text(0), folder_moved);
  }
  metastore_.Run(
      "UPDATE tables SET database = ?, name = ?, location = ?, definition = ? WHERE id = ?",
      table.database, table.name, table.storage.location, Encode(table), table.id);
}

void Catalog::DropTable(const Table& table, TrashId trash) {
  if (table.temporary) {
    const int64_t id = table.id;
    std::erase_if(temporary_tables_, [&](const TablePtr& known) { return known->id == id; });
  } else if (trash == TrashId::None) {
    DeleteTable(metastore_, table.id);
  } else {
    metastore_.Run("UPDATE tables SET trash_id = ? WHERE id = ?", static_cast<int64_t>(trash),
                   table.id);
  }
}

void Catalog::CheckRestorable(TrashId trash) const {
  constexpr char kMakeRoom[] = "rename or drop the new one first";
  RefuseRestoreIf(metastore_, trash,
                  "SELECT name FROM databases WHERE trash_id = 0 AND name IN "
                  "(SELECT name FROM databases WHERE trash_id = ?)",
                  "exists again", kMakeRoom);
  RefuseRestoreIf(metastore_, trash,
                  "SELECT database || '.' || name FROM tables WHERE trash_id = 0 AND (database, "
                  "name) IN (SELECT database, name FROM tables WHERE trash_id = ?)",
                  "exists again", kMakeRoom);
  RefuseRestoreIf(metastore_, trash,
                  "SELECT name FROM partitions old WHERE trash_id = ? AND trash_id != 0 AND EXISTS "
                  "(SELECT 1 FROM partitions WHERE (table_id, trash_id, name) = "
                  "(old.table_id, 0, old.name))",
                  "exists again", kMakeRoom);
  RefuseRestoreIf(metastore_, trash,
                  "SELECT database FROM tables WHERE trash_id = ?1 AND database != 'default' AND "
                  "database NOT IN (SELECT name FROM databases WHERE trash_id IN (0, ?1))",
                  "has been dropped", "restore or create that database first");
  RefuseRestoreIf(metastore_, trash,
                  "SELECT database || '.' || name FROM tables WHERE trash_id != 0 AND id IN "
                  "(SELECT table_id FROM partitions WHERE trash_id = ? AND trash_id != 0)",
                  "has been dropped", "restore that table first");
}

void Catalog::Restore(TrashId trash) {
  CheckRestorable(trash);
  const auto id = static_cast<int64_t>(trash);
  metastore_.Run("UPDATE databases SET trash_id = 0 WHERE trash_id = ?", id);
  metastore_.Run("UPDATE functions SET trash_id = 0 WHERE trash_id = ?", id);
  metastore_.Run("UPDATE tables SET trash_id = 0 WHERE trash_id = ?", id);
  metastore_.Run("UPDATE partitions SET trash_id = 0 WHERE trash_id = ? AND trash_id != 0", id);
}

void Catalog::Forget(TrashId trash) {
  const auto id = static_cast<int64_t>(trash);
  std::vector<int64_t> table_ids;
  for (auto query = metastore_.Ask("SELECT id FROM tables WHERE trash_id = ?", id); query.Next();) {
    table_ids.push_back(query.Integer(0));
  }
  for (const int64_t table_id : table_ids) DeleteTable(metastore_, table_id);
  metastore_.Run("DELETE FROM databases WHERE trash_id = ?", id);
  metastore_.Run("DELETE FROM functions WHERE trash_id = ?", id);
  metastore_.Run("DELETE FROM partitions WHERE trash_id = ? AND trash_id != 0", id);
}

}  // namespace skep
