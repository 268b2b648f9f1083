#include <set>

#include "base/format.h"
#include "base/strings.h"
#include "catalog/partition_name.h"
#include "session/ddl/locked_table.h"
#include "session/handlers.h"
#include "session/record_lineage.h"
#include "session/rehearsal.h"
#include "session/session_state.h"
#include "session/write/row_writer.h"
#include "session/write/table_plans.h"
#include "storage/paths.h"

namespace skep {
namespace {

// The commit itself refuses the root, home folders and skep's state.
void GuardTables(const std::string& folder, Span span, Context& context) {
  const std::string real = RealPath(folder);
  std::vector<std::string> held;
  for (const TablePtr& table : context.catalog().PermanentTables()) {
    if (table->kind == TableKind::View) continue;
    const std::string place = context.warehouse().RealPlace(table->storage.location);
    if (!IsWithin(place, real)) continue;
    if (table->kind == TableKind::Managed) {
      throw Error(ErrorCode::Semantic,
                  Format("refusing to overwrite {}: it holds the managed table {}", folder,
                         Quoted(table->FullName())),
                  span, "use INSERT OVERWRITE TABLE, or another folder");
    }
    // Any number of external tables may be ways to read the folder's own files.
    if (place != real) held.push_back(Quoted(table->FullName()));
  }
  if (held.size() < 2) return;
  throw Error(
      ErrorCode::Semantic,
      Format("refusing to overwrite {}: it holds the tables {} and {}", folder, held[0], held[1]),
      span);
}

class InsertStatement {
 public:
  InsertStatement(Context& context, std::string description)
      : context_(context), writer_(context, std::move(description)) {}

  // The branch must last until Run returns.
  void Add(const AnalyzedInsert& branch) {
    if (context_.IsRehearsal()) context_.session().rehearsal->outcome.inserts.push_back(branch);
    if (const auto* table = std::get_if<TableDestination>(&branch.destination)) {
      AddTable(*table, branch);
    } else if (const auto* directory = std::get_if<ast::DirectoryTarget>(&branch.destination)) {
      AddDirectory(*directory, branch);
    } else {
      context_.Print(branch.query);
    }
  }

  void Run() {
    writer_.Run();
    for (const std::function<void()>& record : records_) record();
  }

 private:
  void AddTable(const TableDestination& destination, const AnalyzedInsert& branch) {
    const Table& table = *destination.table;
    const std::string name = PartitionName(table.partition_columns, destination.static_partition);
    if (destination.if_not_exists && context_.catalog().FindPartition(table, name)) return;
    writer_.AddTable(destination.table, destination.static_partition,
                     branch.overwrite ? WriteMode::Overwrite : WriteMode::Append,
                     branch.query.plan);
    records_.emplace_back([&] {
      RecordWrite(table, *branch.query.plan,
                  Replaces{branch.overwrite && table.partition_columns.empty()}, context_);
    });
  }

  void AddDirectory(const ast::DirectoryTarget& target, const AnalyzedInsert& branch) {
    const std::string location = target.local ? ResolveLocalPath(target.path)
                                              : ResolvePath(target.path, context_.settings());
    const std::string folder = context_.warehouse().LocalPath(location);
    if (!directories_.insert(folder).second) {
      throw Error(ErrorCode{10087}, "two branches write to " + folder, branch.span);
    }

    const Table layout = DirectoryLayout(target, branch.query.plan->output, context_.settings());
    writer_.AddDirectory(folder, layout.storage, FitToTable(branch.query.plan, layout, context_));
    GuardTables(folder, branch.span, context_);
    records_.emplace_back([&, location] { RecordDirectory(location, branch.query, context_); });
  }

  Context& context_;
  RowWriter writer_;
  std::set<std::string> directories_;
  std::vector<std::function<void()>> records_;  // Of lineage, for after the commit.
};

}  // namespace

void Run(const ast::Insert& insert, Context& context) {
  std::vector<ast::TableName> tables;
  std::vector<std::string> overwritten;
  for (const ast::InsertBranch& branch : insert.branches) {
    if (const auto* table = std::get_if<ast::TableTarget>(&branch.target)) {
      tables.push_back(table->table);
      if (branch.overwrite) overwritten.push_back("TABLE " + FullName(table->table, context));
    } else if (const auto* directory = std::get_if<ast::DirectoryTarget>(&branch.target)) {
      overwritten.push_back("DIRECTORY " + directory->path);
    }
  }
  const WriteLocks locks = LockTables(tables, context);
  InsertStatement statement(context, "INSERT OVERWRITE " + Joined(overwritten, ", "));
  const std::vector<AnalyzedInsert> branches = AnalyzeInsert(insert, context.analyzer());
  for (const AnalyzedInsert& branch : branches) statement.Add(branch);
  statement.Run();
}

}  // namespace skep
