#pragma once

// Hadoop's compression codecs.

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "formats/byte_buffer.h"

namespace skep {

class ByteStream {
 public:
  virtual ~ByteStream() = default;
  // Gives at least one byte, unless the stream has ended.
  virtual size_t ReadSome(std::span<char> buffer) = 0;
  // Fills the buffer, unless the stream ends first.
  size_t Read(std::span<char> buffer);
};

// Gives the next compressed bytes, which last until it is called again; none at the end.
using CompressedInput = std::function<std::string_view()>;

// What Compress gives can be joined to more of the same, so threads can compress one file's parts.
struct Codec {
  std::string_view name;
  std::string_view hadoop_class;
  std::string_view extension;
  void (*compress)(std::string_view bytes, ByteBuffer& out);
  // The stream throws Malformed if the input is damaged or cut short.
  std::unique_ptr<ByteStream> (*decompress)(CompressedInput input);
  // What a file has before and after its parts.
  std::string_view (*prologue)() = nullptr;
  std::string_view epilogue = {};
};

extern const Codec kDeflateCodec;
extern const Codec kBareDeflateCodec;  // Without zlib's header, as Avro has it.
extern const Codec kGzipCodec;
extern const Codec kBzip2Codec;
extern const Codec kZstdCodec;
extern const Codec kSnappyCodec;
extern const Codec kLz4Codec;
extern const Codec kLzopCodec;

// As Hadoop does, by the file's extension alone. Null for a file that is not compressed.
const Codec* CodecOfFile(std::string_view path);
// By Hadoop's class name or its short form. Refuses any other.
const Codec& CodecNamed(std::string_view name);

void CompressWhole(const Codec& codec, std::string_view bytes, ByteBuffer& out);
void DecompressWhole(const Codec& codec, std::string_view bytes, ByteBuffer& out);

}  // namespace skep
