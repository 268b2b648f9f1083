#include "formats/binary/byte_output.h"
#include "formats/sequence/sequence_file.h"

namespace skep {
namespace {

using namespace sequence_file;

constexpr std::string_view kEmptyKey{"\0\0\0\0", 4};

class SequenceFraming final : public Framing {
 public:
  SequenceFraming(bool values_are_text, const Codec* codec, bool by_block)
      : values_are_text_(values_are_text), codec_(codec), by_block_(codec != nullptr && by_block) {}

  ByteBuffer Prologue() const override {
    ByteBuffer header;
    header.Append(kMagic);
    AppendText(kBytesClass, header);
    AppendText(values_are_text_ ? kTextClass : kBytesClass, header);
    header.AppendRaw(codec_ != nullptr);
    header.AppendRaw(by_block_);
    if (codec_ != nullptr) AppendText(codec_->hadoop_class, header);
    header.AppendBigEndian(0);  // No metadata.
    header.Append(sync_);
    return header;
  }

  ByteBuffer Seal(ByteBuffer rows) const override {
    constexpr size_t kBetweenSyncs = 1 << 20;
    ByteBuffer out;
    for (std::string_view rest = rows.view(); !rest.empty();) {
      const std::string_view start = rest;
      while (!rest.empty() && start.size() - rest.size() < kBetweenSyncs) TakeSized(rest);
      out.Append(kSyncEscape);
      out.Append(sync_);
      const std::string_view run = start.substr(0, start.size() - rest.size());
      by_block_ ? AppendBlock(run, out) : AppendRecords(run, out);
    }
    return out;
  }

 private:
  // The next row as a Text or a BytesWritable, in `value`.
  std::string_view TakeValue(std::string_view& rows, ByteBuffer& value) const {
    const std::string_view row = TakeSized(rows);
    value.Clear();
    values_are_text_ ? AppendVariableInteger(std::ssize(row), value)
                     : value.AppendBigEndian(row.size());
    value.Append(row);
    return value.view();
  }

  void AppendRecords(std::string_view rows, ByteBuffer& out) const {
    ByteBuffer plain, scratch;
    while (!rows.empty()) {
      const std::string_view value = Compressed(codec_, TakeValue(rows, plain), scratch);
      out.AppendBigEndian(kEmptyKey.size() + value.size());
      out.AppendBigEndian(kEmptyKey.size());
      out.Append(kEmptyKey);
      out.Append(value);
    }
  }

  void AppendBlock(std::string_view rows, ByteBuffer& out) const {
    ByteBuffer key_lengths, keys, value_lengths, values, scratch;
    int64_t count = 0;
    for (; !rows.empty(); ++count) {
      const std::string_view value = TakeValue(rows, scratch);
      AppendVariableInteger(std::ssize(kEmptyKey), key_lengths);
      keys.Append(kEmptyKey);
      AppendVariableInteger(std::ssize(value), value_lengths);
      values.Append(value);
    }
    AppendVariableInteger(count, out);
    for (const ByteBuffer* part : {&key_lengths, &keys, &value_lengths, &values}) {
      AppendText(Compressed(codec_, part->view(), scratch), out);
    }
  }

  bool values_are_text_;
  const Codec* codec_;
  bool by_block_;
  std::string sync_ = NewSyncMark();
};

}  // namespace

std::unique_ptr<Framing> MakeSequenceFraming(const FileFormat& format, const Codec* codec,
                                             bool by_block) {
  return std::make_unique<SequenceFraming>(format.serde != Serde::LazyBinary, codec, by_block);
}

}  // namespace skep
