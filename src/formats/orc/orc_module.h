#pragma once

#include "formats/columnar/module.h"

namespace orc {
class Reader;
}

namespace skep {

// Refuses a file whose rows are not a table's.
std::unique_ptr<orc::Reader> OpenOrcRows(const DataFile& data);

std::unique_ptr<SplitReader> MakeOrcReader(ColumnarScan scan);
std::unique_ptr<ColumnarWriter> MakeOrcWriter(const FileFormat& format, OutputFile& file);
uint64_t CountOrcRows(const DataFile& file);
StoredSchema DescribeOrc(const DataFile& data, const Settings& settings);

}  // namespace skep
