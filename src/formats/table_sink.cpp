#include "formats/table_sink.h"

#include "formats/malformed.h"
#include "formats/sink/router.h"
#include "formats/sink/shard_writer.h"

namespace skep {
namespace {

struct Chunks final : RowSink::Piece {
  std::vector<Chunk> chunks;
};

class RoutingLane final : public RowSink::Lane {
 public:
  RoutingLane(const WriteRequest& request, FileLayout& layout, const ShardWriter& writer)
      : layout_(layout),
        writer_(writer),
        router_(request, layout),
        encoder_(writer.MakeEncoder()) {}

  void Add(const Batch& batch) override {
    if (batch.rows == 0) return;
    encoder_->StartBatch(batch);
    for (const Router::Route& route : router_.Divide(batch)) {
      Chunk& chunk = ChunkOf(route.shard);
      const size_t before = chunk.bytes.size();
      encoder_->Encode(route.rows, chunk.bytes);
      chunk.rows += route.rows.size;
      buffered_ += chunk.bytes.size() - before;
    }
  }

  size_t BufferedBytes() const override { return buffered_; }

  std::unique_ptr<RowSink::Piece> Cut() override {
    if (chunks_.empty()) return nullptr;
    usual_chunk_bytes_ = std::exchange(buffered_, 0) / chunks_.size();
    auto piece = std::make_unique<Chunks>();
    piece->chunks = std::exchange(chunks_, {});
    for (Chunk& chunk : piece->chunks) {
      chunk_of_shard_[chunk.shard] = kNone;
      NamingFile("write in", layout_.folder(), [&] { writer_.Prepare(chunk); });
      piece->bytes += chunk.bytes.size();
    }
    return piece;
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  Chunk& ChunkOf(size_t shard) {
    if (shard >= chunk_of_shard_.size()) chunk_of_shard_.resize(shard + 1, kNone);
    uint32_t& index = chunk_of_shard_[shard];
    if (index == kNone) {
      index = static_cast<uint32_t>(chunks_.size());
      chunks_.push_back({shard});
      // Saves copying as it grows. Only the first, since the rows may now be spread more thinly.
      if (index == 0) chunks_[0].bytes.Room(usual_chunk_bytes_ + usual_chunk_bytes_ / 8);
    }
    return chunks_[index];
  }

  const FileLayout& layout_;
  const ShardWriter& writer_;
  Router router_;
  std::unique_ptr<RowEncoder> encoder_;
  std::vector<Chunk> chunks_;
  std::vector<uint32_t> chunk_of_shard_;
  size_t buffered_ = 0;
  size_t usual_chunk_bytes_ = 0;
};

class RoutingSink final : public TableSink {
 public:
  explicit RoutingSink(WriteRequest request)
      : request_(std::move(request)),
        format_(ResolveFormat(request_.storage, request_.table_properties, Access::Write,
                              *request_.settings, request_.notify)),
        layout_(request_),
        writer_(format_.IsColumnar() ? MakeColumnarFileWriter(format_, layout_)
                                     : MakeRecordFileWriter(format_, layout_)) {}

  std::unique_ptr<Lane> OpenLane() override {
    return std::make_unique<RoutingLane>(request_, layout_, *writer_);
  }

  void Append(std::unique_ptr<Piece> piece) override {
    NamingFile("write in", request_.folder, [&] {
      for (Chunk& chunk : static_cast<Chunks&>(*piece).chunks) writer_->Append(std::move(chunk));
    });
  }

  std::vector<WrittenPartition> Finish() override {
    if (adopted_) return std::move(*adopted_);
    NamingFile("write in", request_.folder, [&] { writer_->Finish(); });
    return layout_.Report();
  }

  const WriteRequest& request() const override { return request_; }
  void Adopt(std::vector<WrittenPartition> written) override { adopted_ = std::move(written); }

 private:
  const WriteRequest request_;
  const FileFormat format_;
  FileLayout layout_;
  const std::unique_ptr<ShardWriter> writer_;
  std::optional<std::vector<WrittenPartition>> adopted_;
};

}  // namespace

void CheckWritable(const StorageFormat& format) { Classify(format, Access::Write); }

std::unique_ptr<TableSink> MakeTableSink(WriteRequest request) {
  return std::make_unique<RoutingSink>(std::move(request));
}

}  // namespace skep
