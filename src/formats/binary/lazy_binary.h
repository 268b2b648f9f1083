#pragma once

// LazyBinarySerDe, and LazyBinaryColumnarSerDe, which keeps the same values one to a field.

#include "formats/row_encoder.h"
#include "formats/text/records.h"

namespace skep {

// As other row encoders do, these end each row with a line feed. The format outlives them.
std::unique_ptr<RowEncoder> MakeLazyBinaryEncoder(const FileFormat& format);
// For a format of one column.
std::unique_ptr<RowEncoder> MakeLazyBinaryFieldEncoder(const FileFormat& format);

// Only the first `width` columns are read.
std::unique_ptr<RecordDecoder> MakeLazyBinaryDecoder(const FileFormat& format, size_t width);
// Strings borrow the field's memory.
void DecodeLazyBinaryField(std::string_view field, Column& out, size_t row);

namespace lazy_binary {
// A field of no bytes is NULL, so this, which is not UTF-8, stands for the empty string.
constexpr std::string_view kEmptyString = "\xBF";
}  // namespace lazy_binary

}  // namespace skep
