#pragma once

// Hive's RCFile. Each group of rows has a key, which lists the length of every field, and then the
// fields, a column at a time.

#include "formats/framing.h"
#include "formats/reader.h"
#include "formats/row_encoder.h"

namespace skep {

namespace rcfile {
constexpr std::string_view kMagic = "RCF\x01";
// Before Hive 0.9 the header was a SequenceFile's, with this as the class of its keys.
constexpr std::string_view kKeyClass = "org.apache.hadoop.hive.ql.io.RCFile$KeyBuffer";
constexpr std::string_view kColumnCountKey = "hive.io.rcfile.column.number";
}  // namespace rcfile

// Only the columns listed, in ascending order, are read. The format outlives all of these.
std::unique_ptr<SplitReader> MakeRcFileReader(const FileFormat& format,
                                              std::vector<size_t> columns);

std::unique_ptr<RowEncoder> MakeRcFileEncoder(const FileFormat& format);
// The codec may be null.
std::unique_ptr<Framing> MakeRcFileFraming(const FileFormat& format, const Codec* codec);

}  // namespace skep
