// The codecs whose libraries decompress a little at a time.

#include <bzlib.h>
#include <zlib-ng.h>
#include <zstd.h>

#include "base/format.h"
#include "formats/codec/codec.h"
#include "formats/malformed.h"

namespace skep {
namespace {

// Reads any number of compressed members, one after another.
class MemberStream : public ByteStream {
 public:
  explicit MemberStream(CompressedInput input) : next_input_(std::move(input)) {}

  size_t ReadSome(std::span<char> buffer) final {
    while (true) {
      if (input_.empty()) input_ = next_input_();
      const bool exhausted = input_.empty();
      if (exhausted && !inside_member_) return 0;
      const Progress progress = Step(input_, buffer);
      input_.remove_prefix(progress.consumed);
      inside_member_ = !progress.member_ended;
      if (progress.produced > 0) return progress.produced;
      if (exhausted && inside_member_) throw Malformed("the compressed data is cut short");
    }
  }

 protected:
  struct Progress {
    size_t consumed;
    size_t produced;
    bool member_ended;
  };
  virtual Progress Step(std::string_view input, std::span<char> output) = 0;

 private:
  CompressedInput next_input_;
  std::string_view input_;
  bool inside_member_ = false;
};

constexpr int kNoWrapper = -MAX_WBITS;
constexpr int kZlibWrapper = MAX_WBITS;
constexpr int kGzipWrapper = MAX_WBITS + 16;

template <int kWrapper>
class ZlibStream final : public MemberStream {
 public:
  explicit ZlibStream(CompressedInput input) : MemberStream(std::move(input)) {
    if (zng_inflateInit2(&state_, kWrapper) != Z_OK) throw std::bad_alloc();
  }
  ~ZlibStream() override { zng_inflateEnd(&state_); }

 private:
  Progress Step(std::string_view input, std::span<char> output) override {
    state_.next_in = reinterpret_cast<const uint8_t*>(input.data());
    state_.avail_in = static_cast<uint32_t>(input.size());
    state_.next_out = reinterpret_cast<uint8_t*>(output.data());
    state_.avail_out = static_cast<uint32_t>(output.size());
    const int status = zng_inflate(&state_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      throw Malformed(Format("the compressed data is damaged ({})",
                             state_.msg != nullptr ? state_.msg : zng_zError(status)));
    }
    if (status == Z_STREAM_END) zng_inflateReset(&state_);
    return {input.size() - state_.avail_in, output.size() - state_.avail_out,
            status == Z_STREAM_END};
  }

  zng_stream state_{};
};

template <int kWrapper>
void CompressZlib(std::string_view bytes, ByteBuffer& out) {
  constexpr int kLevel = 4;  // Twice as fast as Hadoop's 6, for files a few percent larger.
  zng_stream state{};
  if (zng_deflateInit2(&state, kLevel, Z_DEFLATED, kWrapper, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  state.next_in = reinterpret_cast<const uint8_t*>(bytes.data());
  state.avail_in = static_cast<uint32_t>(bytes.size());
  state.avail_out = static_cast<uint32_t>(zng_deflateBound(&state, bytes.size()));
  state.next_out = reinterpret_cast<uint8_t*>(out.Room(state.avail_out));
  const int status = zng_deflate(&state, Z_FINISH);
  out.Advance(state.total_out);
  zng_deflateEnd(&state);
  if (status != Z_STREAM_END) throw Error(ErrorCode::Execution, "zlib failed to compress");
}

class Bzip2Stream final : public MemberStream {
 public:
  explicit Bzip2Stream(CompressedInput input) : MemberStream(std::move(input)) { Start(); }
  ~Bzip2Stream() override { BZ2_bzDecompressEnd(&state_); }

 private:
  void Start() {
    if (BZ2_bzDecompressInit(&state_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }

  Progress Step(std::string_view input, std::span<char> output) override {
    state_.next_in = const_cast<char*>(input.data());
    state_.avail_in = static_cast<unsigned>(input.size());
    state_.next_out = output.data();
    state_.avail_out = static_cast<unsigned>(output.size());
    const int status = BZ2_bzDecompress(&state_);
    if (status != BZ_OK && status != BZ_STREAM_END) throw Malformed("the bzip2 data is damaged");
    const Progress progress{input.size() - state_.avail_in, output.size() - state_.avail_out,
                            status == BZ_STREAM_END};
    if (progress.member_ended) {
      BZ2_bzDecompressEnd(&state_);
      Start();
    }
    return progress;
  }

  bz_stream state_{};
};

void CompressBzip2(std::string_view bytes, ByteBuffer& out) {
  auto size = static_cast<unsigned>(bytes.size() + bytes.size() / 100 + 600);
  char* source = const_cast<char*>(bytes.empty() ? "" : bytes.data());
  if (BZ2_bzBuffToBuffCompress(out.Room(size), &size, source, static_cast<unsigned>(bytes.size()),
                               9, 0, 0) != BZ_OK) {
    throw Error(ErrorCode::Execution, "bzip2 failed to compress");
  }
  out.Advance(size);
}

class ZstdStream final : public MemberStream {
 public:
  using MemberStream::MemberStream;

 private:
  Progress Step(std::string_view input, std::span<char> output) override {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{output.data(), output.size(), 0};
    const size_t status = ZSTD_decompressStream(state_.get(), &to, &from);
    if (ZSTD_isError(status) != 0) {
      throw Malformed(Format("the zstd data is damaged ({})", ZSTD_getErrorName(status)));
    }
    return {from.pos, to.pos, status == 0};
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> state_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

void CompressZstd(std::string_view bytes, ByteBuffer& out) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> state(ZSTD_createCCtx(),
                                                                   ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(state.get(), ZSTD_c_checksumFlag, 1);
  const size_t room = ZSTD_compressBound(bytes.size());
  const size_t size = ZSTD_compress2(state.get(), out.Room(room), room, bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw Error(ErrorCode::Execution, "zstd failed to compress");
  out.Advance(size);
}

template <typename Stream>
std::unique_ptr<ByteStream> Open(CompressedInput input) {
  return std::make_unique<Stream>(std::move(input));
}

}  // namespace

const Codec kDeflateCodec{"deflate", "org.apache.hadoop.io.compress.DefaultCodec", ".deflate",
                          CompressZlib<kZlibWrapper>, Open<ZlibStream<kZlibWrapper>>};
const Codec kBareDeflateCodec{"deflate", "", "", CompressZlib<kNoWrapper>,
                              Open<ZlibStream<kNoWrapper>>};
const Codec kGzipCodec{"gzip", "org.apache.hadoop.io.compress.GzipCodec", ".gz",
                       CompressZlib<kGzipWrapper>, Open<ZlibStream<kGzipWrapper>>};
const Codec kBzip2Codec{"bzip2", "org.apache.hadoop.io.compress.BZip2Codec", ".bz2", CompressBzip2,
                        Open<Bzip2Stream>};
const Codec kZstdCodec{"zstd", "org.apache.hadoop.io.compress.ZStandardCodec", ".zst", CompressZstd,
                       Open<ZstdStream>};

}  // namespace skep
