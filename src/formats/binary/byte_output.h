#pragma once

// What the writers of SequenceFile, RCFile and Avro have in common.

#include "formats/codec/codec.h"
#include "formats/row_encoder.h"

namespace skep {

constexpr size_t kSyncSize = 16;

// The random bytes that mark where a reader can start.
std::string NewSyncMark();

// Hadoop's encodings.
void AppendVariableInteger(int64_t number, ByteBuffer& out);
void AppendText(std::string_view text, ByteBuffer& out);

// The bytes themselves if there is no codec, and otherwise a view of `scratch`.
std::string_view Compressed(const Codec* codec, std::string_view bytes, ByteBuffer& scratch);

// An encoder hands its Framing values that each come after their size.
void AppendSized(RowEncoder& lines, size_t row, ByteBuffer& out);
std::string_view TakeSized(std::string_view& values);
std::unique_ptr<RowEncoder> MakeSizedEncoder(std::unique_ptr<RowEncoder> lines);

}  // namespace skep
