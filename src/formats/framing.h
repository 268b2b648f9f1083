#pragma once

#include <memory>
#include <string>

#include "formats/byte_buffer.h"
#include "formats/codec/codec.h"
#include "formats/file_format.h"

namespace skep {

// How encoded rows become the bytes of a text file or a SequenceFile. Any thread may use it.
class Framing {
 public:
  virtual ~Framing() = default;

  virtual std::string_view extension() const { return {}; }
  virtual bool IsSplittable() const { return true; }
  virtual ByteBuffer Prologue() const = 0;
  // Frames and compresses some rows. What it gives can follow any other of its results.
  virtual ByteBuffer Seal(ByteBuffer rows) const = 0;
  virtual ByteBuffer Epilogue() const { return {}; }
};

// That of hive.exec.compress.output; null if it is off.
const Codec* OutputCodec(const Settings& settings);

// The codec may be null. The format outlives the framing.
std::unique_ptr<Framing> MakeLineFraming(const FileFormat& format, const Codec* codec);

}  // namespace skep
