#pragma once

// Writes the rows of a query as the files of a table, or of a plain directory.

#include <memory>
#include <string>
#include <vector>

#include "base/notice.h"
#include "catalog/table.h"
#include "formats/row_sink.h"

namespace skep {

class Settings;

// A batch holds storage.columns and then the dynamic partition columns, in exactly those types.
struct WriteRequest {
  // On this machine. Files go straight into it, or under it into a folder a dynamic partition.
  std::string folder;
  Storage storage;  // Its location is not used.
  Properties table_properties;
  std::vector<Field> dynamic_partition_columns;
  const Settings* settings = nullptr;  // Outlives the sink.
  NoticeHandler notify;
};

struct WrittenFile {
  std::string name;  // Such as 000000_0 or 000001_0.gz.
  uint64_t size = 0;
  uint64_t rows = 0;
};

struct WrittenPartition {
  PartitionValues values;  // Of the dynamic columns only.
  std::string folder;      // Within WriteRequest::folder: "dt=1/hr=2", or empty.
  std::vector<WrittenFile> files;
  uint64_t rows = 0;
};

// Rows keep the order in which they are appended, within each file. The sink does not sort: for
// SORTED BY, give it the rows in that order.
class TableSink : public RowSink {
 public:
  // Completes the files, after the last Append. In order of folder. Without dynamic columns there
  // is exactly one entry, which has no files if there were no rows. A partition of a bucketed table
  // that has any row has a file for every bucket.
  virtual std::vector<WrittenPartition> Finish() = 0;

  // For an engine that writes the files itself. Finish then reports those.
  virtual const WriteRequest& request() const = 0;
  virtual void Adopt(std::vector<WrittenPartition> written) = 0;
};

// Refuses, by name, a format that skep cannot write. MakeTableSink calls it too.
void CheckWritable(const StorageFormat& format);

// Creates no file until there are rows for it.
std::unique_ptr<TableSink> MakeTableSink(WriteRequest request);

}  // namespace skep
