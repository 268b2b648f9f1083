#pragma once

#include <memory>

#include "formats/byte_buffer.h"
#include "formats/file_format.h"
#include "types/column_view.h"

namespace skep {

// Turns rows into bytes that can be joined to those of other rows. Each thread has its own.
class RowEncoder {
 public:
  virtual ~RowEncoder() = default;
  // The batch lasts until its rows are encoded.
  virtual void StartBatch(const Batch& batch) = 0;
  virtual void Encode(Selection rows, ByteBuffer& out) = 0;
};

// These end each row with a line feed. The format outlives them.
std::unique_ptr<RowEncoder> MakeDelimitedEncoder(const FileFormat& format);
std::unique_ptr<RowEncoder> MakeCsvEncoder(const FileFormat& format);
std::unique_ptr<RowEncoder> MakeJsonEncoder(const FileFormat& format);
// The one for the format's serde.
std::unique_ptr<RowEncoder> MakeLineEncoder(const FileFormat& format);

}  // namespace skep
