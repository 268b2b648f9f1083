#include "formats/avro/avro_file.h"

#include <snappy-c.h>
#include <zlib-ng.h>

#include <algorithm>

#include "base/format.h"

namespace skep::avro {
namespace {

constexpr size_t kChecksumSize = 4;

uint32_t Checksum(std::string_view bytes) {
  return zng_crc32_z(0, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

void CompressSnappy(std::string_view bytes, ByteBuffer& out) {
  size_t size = snappy_max_compressed_length(bytes.size());
  char* room = out.Room(size);
  snappy_compress(bytes.data(), bytes.size(), room, &size);
  out.Advance(size);
  out.AppendBigEndian(Checksum(bytes));
}

// Its input is one whole block.
class SnappyBlock final : public ByteStream {
 public:
  explicit SnappyBlock(std::string_view block) {
    const size_t stored = block.size() - std::min(block.size(), kChecksumSize);
    size_t size = 0;
    if (snappy_validate_compressed_buffer(block.data(), stored) == SNAPPY_OK) {
      snappy_uncompressed_length(block.data(), stored, &size);
      char* room = plain_.Room(size);
      snappy_uncompress(block.data(), stored, room, &size);
      unread_ = {room, size};
      if (Checksum(unread_) == LoadBigEndian(block.data() + stored)) return;
    }
    throw Malformed("the snappy data is damaged");
  }

  size_t ReadSome(std::span<char> buffer) override {
    const size_t count = unread_.copy(buffer.data(), buffer.size());
    unread_.remove_prefix(count);
    return count;
  }

 private:
  ByteBuffer plain_;
  std::string_view unread_;
};

const Codec kSnappy{.name = "snappy",
                    .compress = CompressSnappy,
                    .decompress = [](CompressedInput input) -> std::unique_ptr<ByteStream> {
                      return std::make_unique<SnappyBlock>(std::exchange(input, {})());
                    }};

}  // namespace

const Codec* CodecNamed(std::string_view name) {
  if (name == "null") return nullptr;
  if (name == "deflate") return &kBareDeflateCodec;
  if (name == "snappy") return &kSnappy;
  if (name == "bzip2") return &kBzip2Codec;
  if (name == "zstandard") return &kZstdCodec;
  throw Error(ErrorCode::Unsupported, Format("skep does not have the Avro codec '{}'", name), {},
              "it has deflate, snappy, bzip2 and zstandard");
}

std::string SchemaOf(const FileFormat& format) {
  return NamingFile("use", "the table's Avro schema", [&] {
    const std::optional<std::string> declared = DeclaredAvroSchema(format.properties);
    if (!declared) return AvroSchemaOfColumns(format.columns);
    const std::vector<Field> columns = ColumnsOfAvroSchema(*ParseAvroSchema(*declared));
    if (!std::ranges::equal(columns, format.columns, {}, &Field::type, &Field::type)) {
      throw Error(ErrorCode::Execution, "the table's columns are not those of its Avro schema", {},
                  "ALTER TABLE ... TOUCH takes them from the schema again");
    }
    return *declared;
  });
}

}  // namespace skep::avro
