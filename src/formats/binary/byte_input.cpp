#include "formats/binary/byte_input.h"

#include <algorithm>

namespace skep {

void MarkedFile::Open(const FileSplit& split) {
  file_ = OpenFile(*split.file);
  window_.Clear();
  window_offset_ = position_ = 0;
  begin_ = split.begin;
  end_ = split.end;
  finished_ = false;
}

std::string_view MarkedFile::Peek(size_t size) {
  constexpr size_t kUsualRead = 256 << 10;
  const auto is_in_window = [&] {
    return position_ >= window_offset_ && position_ + size <= window_offset_ + window_.size();
  };
  if (size <= left() && !is_in_window()) {
    const size_t wanted = std::min<uint64_t>(std::max(size, kUsualRead), left());
    window_.Clear();
    window_.Advance(file_->ReadAt(position_, {window_.Room(wanted), wanted}));
    window_offset_ = position_;
  }
  if (size > left() || !is_in_window()) throw Malformed("it is cut short or damaged");
  return window_.view().substr(position_ - window_offset_, size);
}

std::string_view MarkedFile::Take(size_t size) {
  const std::string_view taken = Peek(size);
  position_ += size;
  return taken;
}

void MarkedFile::Skip(size_t size) {
  if (size > left()) throw Malformed("it is cut short or damaged");
  position_ += size;
}

void MarkedFile::StartRecords(std::string mark) {
  mark_ = std::move(mark);
  if (begin_ > 0) SeekMark(std::max(begin_, position_));
}

void MarkedFile::SeekMark(uint64_t from) {
  constexpr uint64_t kStep = 64 << 10;
  for (position_ = from; position_ < std::min(end_, file_->size()); position_ += kStep) {
    const size_t found = Peek(std::min(kStep + mark_.size(), left())).find(mark_);
    if (found != std::string_view::npos) return Skip(found);
  }
  finished_ = true;
}

bool MarkedFile::NextRecord() {
  while (!finished_ && left() >= mark_.size() && Peek(mark_.size()) == mark_) {
    finished_ = position_ >= end_;
    position_ += mark_.size();
  }
  return !finished_ && left() > 0;
}

Int128 SignedBigEndian(std::string_view bytes) {
  if (bytes.size() > sizeof(Int128)) throw Malformed("a number is too long");
  UInt128 number = !bytes.empty() && static_cast<int8_t>(bytes[0]) < 0 ? ~UInt128{0} : 0;
  for (const char byte : bytes) number = number << 8 | static_cast<uint8_t>(byte);
  return static_cast<Int128>(number);
}

ByteInput Decompressed(const Codec& codec, std::string_view compressed, ByteBuffer& plain) {
  plain.Clear();
  DecompressWhole(codec, compressed, plain);
  return {plain.view()};
}

}  // namespace skep
