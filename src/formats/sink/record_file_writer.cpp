// Text files, SequenceFiles, RCFiles and Avro files, which are written as their rows come.

#include "base/settings.h"
#include "base/strings.h"
#include "formats/avro/avro_file.h"
#include "formats/binary/byte_output.h"
#include "formats/binary/lazy_binary.h"
#include "formats/framing.h"
#include "formats/rcfile/rcfile.h"
#include "formats/sequence/sequence_file.h"
#include "formats/sink/shard_writer.h"
#include "storage/file.h"

namespace skep {
namespace {

// Smaller chunks are gathered first: they would compress badly, and cost a system call each.
constexpr size_t kLargeChunk = 64 << 10;
constexpr size_t kMostGathered = 64 << 20;
constexpr size_t kShardsKeptOpen = 32;
constexpr uint64_t kSplittableFileBytes = 256 << 20;
// Only one thread can read such a file.
constexpr uint64_t kUnsplittableFileBytes = 64 << 20;

// Hadoop 2 renamed these settings, and scripts use both names.
std::string_view HadoopSetting(const Settings& settings, std::string_view key,
                               std::string_view older_key) {
  const auto older = settings.Find(older_key);
  return older && !settings.assigned().contains(key) ? *older : settings.Text(key);
}

std::unique_ptr<Framing> MakeFraming(const FileFormat& format) {
  if (format.container == Container::Avro) return MakeAvroFraming(format);
  const Settings& settings = *format.settings;
  const Codec* codec = OutputCodec(settings);
  if (format.container == Container::Lines) return MakeLineFraming(format, codec);
  if (format.container == Container::RcFile) return MakeRcFileFraming(format, codec);
  const std::string unit =
      Upper(HadoopSetting(settings, "mapreduce.output.fileoutputformat.compress.type",
                          "mapred.output.compression.type"));
  // A run of lzop for each record would take hours.
  return MakeSequenceFraming(format, unit == "NONE" ? nullptr : codec,
                             unit == "BLOCK" || codec == &kLzopCodec);
}

class RecordFileWriter final : public ShardWriter {
 public:
  RecordFileWriter(const FileFormat& format, FileLayout& layout)
      : format_(format), layout_(layout), framing_(MakeFraming(format)) {}

  std::unique_ptr<RowEncoder> MakeEncoder() const override {
    if (format_.container == Container::RcFile) return MakeRcFileEncoder(format_);
    std::unique_ptr<RowEncoder> lines = MakeLineEncoder(format_);
    return format_.container == Container::Lines ? std::move(lines)
                                                 : MakeSizedEncoder(std::move(lines));
  }

  void Prepare(Chunk& chunk) const override {
    chunk.sealed = chunk.bytes.size() >= kLargeChunk;
    if (chunk.sealed) chunk.bytes = framing_->Seal(std::move(chunk.bytes));
  }

  void Append(Chunk chunk) override {
    if (chunk.shard >= shards_.size()) shards_.resize(chunk.shard + 1);
    if (chunk.sealed) {
      WriteGathered(chunk.shard);
      return Write(chunk.shard, chunk.bytes, chunk.rows);
    }
    Shard& shard = shards_[chunk.shard];
    shard.gathered.Append(chunk.bytes.view());
    shard.gathered_rows += chunk.rows;
    gathered_bytes_ += chunk.bytes.size();
    if (shard.gathered.size() >= 4 * kLargeChunk) WriteGathered(chunk.shard);
    if (gathered_bytes_ < kMostGathered) return;
    for (size_t i = 0; i < shards_.size(); ++i) WriteGathered(i);
  }

  void Finish() override {
    shards_.resize(layout_.ShardCount());
    for (size_t i = 0; i < shards_.size(); ++i) {
      WriteGathered(i);
      if (!shards_[i].file) Write(i, framing_->Seal({}), 0);
      CloseFile(i);
    }
  }

 private:
  struct Shard {
    std::unique_ptr<OutputFile> file;
    uint64_t file_rows = 0;
    ByteBuffer gathered;
    uint64_t gathered_rows = 0;
  };

  void WriteGathered(size_t index) {
    Shard& shard = shards_[index];
    if (shard.gathered.empty()) return;
    gathered_bytes_ -= shard.gathered.size();
    Write(index, framing_->Seal(std::move(shard.gathered)), std::exchange(shard.gathered_rows, 0));
  }

  void Write(size_t index, const ByteBuffer& bytes, uint64_t rows) {
    Shard& shard = shards_[index];
    const uint64_t full = framing_->IsSplittable() ? kSplittableFileBytes : kUnsplittableFileBytes;
    if (shard.file && shard.file->size() >= full && !layout_.IsBucketed()) CloseFile(index);
    if (!shard.file) {
      shard.file = CreateFile(layout_.NextPath(index, framing_->extension()));
      shard.file->Append(framing_->Prologue().view());
    }
    shard.file->Append(bytes.view());
    shard.file_rows += rows;
    if (index >= kShardsKeptOpen) shard.file->Suspend();
  }

  void CloseFile(size_t index) {
    Shard& shard = shards_[index];
    const std::unique_ptr<OutputFile> file = std::move(shard.file);
    if (const ByteBuffer end = framing_->Epilogue(); !end.empty()) file->Append(end.view());
    file->Close();
    layout_.AddFile(index, file->path(), file->size(), std::exchange(shard.file_rows, 0));
  }

  const FileFormat& format_;
  FileLayout& layout_;
  const std::unique_ptr<Framing> framing_;
  std::vector<Shard> shards_;
  size_t gathered_bytes_ = 0;
};

}  // namespace

std::unique_ptr<RowEncoder> MakeLineEncoder(const FileFormat& format) {
  switch (format.serde) {
    case Serde::Csv:
      return MakeCsvEncoder(format);
    case Serde::Json:
      return MakeJsonEncoder(format);
    case Serde::LazyBinary:
      return MakeLazyBinaryEncoder(format);
    case Serde::Avro:
      return MakeAvroEncoder(format);
    default:
      return MakeDelimitedEncoder(format);
  }
}

std::unique_ptr<ShardWriter> MakeRecordFileWriter(const FileFormat& format, FileLayout& layout) {
  return std::make_unique<RecordFileWriter>(format, layout);
}

const Codec* OutputCodec(const Settings& settings) {
  if (!settings.Flag("hive.exec.compress.output")) return nullptr;
  return &CodecNamed(HadoopSetting(settings, "mapreduce.output.fileoutputformat.compress.codec",
                                   "mapred.output.compression.codec"));
}

}  // namespace skep
