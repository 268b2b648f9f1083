#include <deque>

#include "formats/binary/byte_output.h"
#include "formats/binary/lazy_binary.h"
#include "formats/rcfile/rcfile.h"
#include "formats/sequence/sequence_file.h"

namespace skep {
namespace {

// Gives each field of a row after its size. A field is what a table of that one column would hold.
class RcFileEncoder final : public RowEncoder {
 public:
  explicit RcFileEncoder(const FileFormat& format) {
    for (const Field& column : format.columns) {
      const FileFormat& alone = formats_.emplace_back(FileFormat{format.container,
                                                                 format.serde,
                                                                 {column},
                                                                 format.properties,
                                                                 format.settings,
                                                                 format.notify});
      fields_.push_back(format.serde == Serde::TextFields ? MakeDelimitedEncoder(alone)
                                                          : MakeLazyBinaryFieldEncoder(alone));
    }
  }

  void StartBatch(const Batch& batch) override {
    for (size_t i = 0; i < fields_.size(); ++i) {
      fields_[i]->StartBatch({batch.columns.subspan(i, 1), batch.rows});
    }
  }

  void Encode(Selection rows, ByteBuffer& out) override {
    for (size_t i = 0; i < rows.size; ++i) {
      for (const auto& field : fields_) AppendSized(*field, rows[i], out);
    }
  }

 private:
  std::deque<FileFormat> formats_;
  std::vector<std::unique_ptr<RowEncoder>> fields_;
};

class GatheredColumn {
 public:
  void Add(std::string_view field) {
    bytes_.Append(field);
    if (std::exchange(latest_size_, field.size()) == field.size()) {
      ++repeats_;
      return;
    }
    EndRepeats();
    AppendVariableInteger(std::ssize(field), lengths_);
  }

  void Finish(const Codec* codec, ByteBuffer& key, ByteBuffer& values) {
    EndRepeats();
    ByteBuffer scratch;
    const std::string_view stored = Compressed(codec, bytes_.view(), scratch);
    AppendVariableInteger(std::ssize(stored), key);
    AppendVariableInteger(std::ssize(bytes_), key);
    AppendText(lengths_.view(), key);
    values.Append(stored);
  }

 private:
  void EndRepeats() {
    if (repeats_ > 0) AppendVariableInteger(~std::exchange(repeats_, 0), lengths_);
  }

  ByteBuffer bytes_;
  ByteBuffer lengths_;
  size_t latest_size_ = SIZE_MAX;
  int64_t repeats_ = 0;
};

class RcFileFraming final : public Framing {
 public:
  RcFileFraming(size_t width, const Codec* codec) : width_(width), codec_(codec) {}

  ByteBuffer Prologue() const override {
    ByteBuffer header;
    header.Append(rcfile::kMagic);
    header.AppendRaw(codec_ != nullptr);
    if (codec_ != nullptr) AppendText(codec_->hadoop_class, header);
    header.AppendBigEndian(1);
    AppendText(rcfile::kColumnCountKey, header);
    AppendText(std::to_string(width_), header);
    header.Append(sync_);
    return header;
  }

  ByteBuffer Seal(ByteBuffer rows) const override {
    ByteBuffer out;
    for (std::string_view rest = rows.view(); !rest.empty();) AppendGroup(rest, out);
    return out;
  }

 private:
  void AppendGroup(std::string_view& rows, ByteBuffer& out) const {
    constexpr size_t kGroupBytes = 4 << 20;
    std::vector<GatheredColumn> columns(width_);
    int64_t count = 0;
    for (const size_t all = rows.size(); !rows.empty() && all - rows.size() < kGroupBytes;
         ++count) {
      for (GatheredColumn& column : columns) column.Add(TakeSized(rows));
    }
    ByteBuffer key, values, scratch;
    AppendVariableInteger(count, key);
    for (GatheredColumn& column : columns) column.Finish(codec_, key, values);
    const std::string_view stored_key = Compressed(codec_, key.view(), scratch);
    out.Append(sequence_file::kSyncEscape);
    out.Append(sync_);
    out.AppendBigEndian(key.size() + values.size());
    out.AppendBigEndian(key.size());
    out.AppendBigEndian(stored_key.size());
    out.Append(stored_key);
    out.Append(values.view());
  }

  size_t width_;
  const Codec* codec_;
  std::string sync_ = NewSyncMark();
};

}  // namespace

std::unique_ptr<RowEncoder> MakeRcFileEncoder(const FileFormat& format) {
  return std::make_unique<RcFileEncoder>(format);
}

std::unique_ptr<Framing> MakeRcFileFraming(const FileFormat& format, const Codec* codec) {
  return std::make_unique<RcFileFraming>(format.columns.size(), codec);
}

}  // namespace skep
