#pragma once

#include "formats/columnar/module.h"

namespace parquet {
class ParquetFileReader;
}

namespace skep {

std::unique_ptr<parquet::ParquetFileReader> OpenParquet(const DataFile& file);

std::unique_ptr<SplitReader> MakeParquetReader(ColumnarScan scan);
std::unique_ptr<ColumnarWriter> MakeParquetWriter(const FileFormat& format, OutputFile& file);
uint64_t CountParquetRows(const DataFile& file);
StoredSchema DescribeParquet(const DataFile& file, const Settings& settings);

}  // namespace skep
