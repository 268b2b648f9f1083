#pragma once

// Each of these follows a commit, while its statement still holds its locks. None ever throws: if
// lineage cannot be recorded, that is a warning.

#include <span>
#include <string>
#include <vector>

#include "lineage/feeds.h"
#include "session/context.h"

namespace skep {

// Whether a write leaves nothing of what its target held.
enum class Replaces : bool { Part, All };

// The plan's columns are the table's data columns and then its last partition columns.
void RecordWrite(const Table& table, const Plan& rows, Replaces replaces, Context& context);
// The same for an UPDATE, DELETE or MERGE, whose rows mostly stay as they were.
void RecordChange(const Table& table, const Plan& rows, Context& context);
void RecordDirectory(const std::string& location, const AnalyzedQuery& query, Context& context);
// Rows that no query made, such as those of another database.
void RecordImport(const Table& table, const std::string& source, lineage::Feed feed,
                  Replaces replaces, Context& context);
void RecordLoad(const Table& table, std::string location, const PartitionValues& partition,
                bool overwrite, Context& context);
void RecordAlteration(const ast::AlterTable& alter, const Table& before, const Table& after,
                      Context& context);
void RecordDrop(const Table& table, Context& context);

}  // namespace skep
