#pragma once

// ORC and Parquet live in modules of their own, since their libraries take long to load.

#include <memory>
#include <span>

#include "formats/columnar/stored_schema.h"
#include "formats/file_format.h"
#include "formats/reader.h"
#include "storage/file.h"

namespace skep {

class ColumnarWriter {
 public:
  virtual ~ColumnarWriter() = default;
  // No column has a selection, the members of a NULL are NULL, and the elements of lists lie one
  // after another from position 0.
  virtual void Add(const Batch& batch) = 0;
  virtual void Close() = 0;
};

// What is wanted of files. Columns and bounds are numbered as format.columns.
struct ColumnarScan {
  const FileFormat& format;
  std::vector<size_t> columns;
  std::vector<ColumnBound> bounds;
};

// Failures may be the library's own exceptions. A format outlives what is made from it.
struct ColumnarModule {
  std::unique_ptr<SplitReader> (*make_reader)(ColumnarScan scan);
  std::unique_ptr<ColumnarWriter> (*make_writer)(const FileFormat& format, OutputFile& file);
  uint64_t (*count_rows)(const DataFile& file);
  StoredSchema (*describe)(const DataFile& file, const Settings& settings);
};

// Loads the module on first use. Each defines `extern "C" const ColumnarModule skep_module`.
const ColumnarModule& ModuleOf(Container container);

}  // namespace skep
