#pragma once

// Hadoop's SequenceFile, version 6. Hive ignores each record's key; its value is a row.

#include "formats/binary/byte_input.h"
#include "formats/framing.h"
#include "formats/text/records.h"

namespace skep {

namespace sequence_file {
constexpr std::string_view kMagic = "SEQ\x06";
constexpr std::string_view kTextClass = "org.apache.hadoop.io.Text";
constexpr std::string_view kBytesClass = "org.apache.hadoop.io.BytesWritable";
// In place of a record's length, this says that the file's sync mark follows.
constexpr std::string_view kSyncEscape = "\xFF\xFF\xFF\xFF";
}  // namespace sequence_file

std::unique_ptr<RecordSource> MakeSequenceSource(const FileFormat& format);

// For rows from MakeSizedEncoder. Without a codec nothing is compressed; with one, either blocks of
// records or each alone.
std::unique_ptr<Framing> MakeSequenceFraming(const FileFormat& format, const Codec* codec,
                                             bool by_block);

// An RCFile shares these. The first reads a header from its codec on, and returns that, or null.
const Codec* FinishSequenceHeader(MarkedFile& file, bool compressed);
// As MarkedFile::NextRecord.
bool NextSequenceRecord(MarkedFile& file);

}  // namespace skep
