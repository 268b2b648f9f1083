#pragma once

// Bytes taken in order, from memory or from a file. Running out of them throws Malformed.

#include <string>

#include "formats/codec/codec.h"
#include "formats/malformed.h"
#include "formats/reader.h"
#include "storage/file.h"

namespace skep {

struct ByteInput {
  std::string_view Take(size_t size) {
    if (size > rest.size()) throw Malformed("a record is damaged");
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(size);
    return taken;
  }

  std::string_view rest;
};

// A split of a file in which a mark, named in its header, comes between runs of records. The split
// has the records after each mark that starts in it. What it gives lasts until it is next used.
class MarkedFile {
 public:
  void Open(const FileSplit& split);
  uint64_t position() const { return position_; }
  uint64_t left() const { return file_->size() - position_; }
  std::string_view Peek(size_t size);
  std::string_view Take(size_t size);
  void Skip(size_t size);

  // After the header. Any split but the first then moves to its first mark.
  void StartRecords(std::string mark);
  // Moves past any marks; false at the end of the split.
  bool NextRecord();

 private:
  void SeekMark(uint64_t from);

  std::unique_ptr<InputFile> file_;
  ByteBuffer window_;
  uint64_t window_offset_ = 0;
  uint64_t position_ = 0;
  uint64_t begin_ = 0;
  uint64_t end_ = 0;
  bool finished_ = false;
  std::string mark_;
};

// Two's complement, of at most 16 bytes.
Int128 SignedBigEndian(std::string_view bytes);

// Replaces what `plain` holds.
ByteInput Decompressed(const Codec& codec, std::string_view compressed, ByteBuffer& plain);

// For rows that share the offset of their block: tells them apart, by how many are left in it.
inline uint64_t RowIdentity(uint64_t block_offset, uint64_t left_in_block) {
  constexpr int kRowBits = 24;
  return (block_offset << kRowBits) + left_in_block;
}

// The rest are Hadoop's encodings.

template <typename Input>
size_t TakeInt(Input& input) {
  return LoadBigEndian(input.Take(4).data());
}

template <typename Input>
int64_t TakeVariableInteger(Input& input) {
  const auto first = static_cast<int8_t>(input.Take(1)[0]);
  if (first >= -112) return first;
  const bool is_negative = first < -120;
  uint64_t number = 0;
  for (const char byte : input.Take((is_negative ? -120 : -112) - first)) {
    number = number << 8 | static_cast<uint8_t>(byte);
  }
  return static_cast<int64_t>(is_negative ? ~number : number);
}

template <typename Input>
size_t TakeLength(Input& input) {
  const int64_t length = TakeVariableInteger(input);
  if (length < 0 || length > INT32_MAX) throw Malformed("a length is damaged");
  return length;
}

template <typename Input>
std::string_view TakeText(Input& input) {
  return input.Take(TakeLength(input));
}

}  // namespace skep
