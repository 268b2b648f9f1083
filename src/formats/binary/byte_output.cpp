#include "formats/binary/byte_output.h"

#include <random>

#include "types/writable.h"

namespace skep {
namespace {

class SizedEncoder final : public RowEncoder {
 public:
  explicit SizedEncoder(std::unique_ptr<RowEncoder> lines) : lines_(std::move(lines)) {}

  void StartBatch(const Batch& batch) override { lines_->StartBatch(batch); }

  void Encode(Selection rows, ByteBuffer& out) override {
    for (size_t i = 0; i < rows.size; ++i) AppendSized(*lines_, rows[i], out);
  }

 private:
  std::unique_ptr<RowEncoder> lines_;
};

}  // namespace

std::string NewSyncMark() {
  std::random_device random;
  std::string mark(kSyncSize, '\0');
  for (char& byte : mark) byte = static_cast<char>(random());
  return mark;
}

void AppendVariableInteger(int64_t number, ByteBuffer& out) {
  out.Append(Writable::VariableInteger(number).view());
}

void AppendText(std::string_view text, ByteBuffer& out) {
  AppendVariableInteger(std::ssize(text), out);
  out.Append(text);
}

std::string_view Compressed(const Codec* codec, std::string_view bytes, ByteBuffer& scratch) {
  if (codec == nullptr) return bytes;
  scratch.Clear();
  CompressWhole(*codec, bytes, scratch);
  return scratch.view();
}

void AppendSized(RowEncoder& lines, size_t row, ByteBuffer& out) {
  const size_t start = out.size();
  out.AppendRaw(uint32_t{0});
  const auto selected = static_cast<uint32_t>(row);
  lines.Encode({&selected, 1}, out);
  out.SetEnd(out.data() + out.size() - 1);  // Without the line feed.
  const auto size = static_cast<uint32_t>(out.size() - start - sizeof(uint32_t));
  std::memcpy(out.data() + start, &size, sizeof size);
}

std::string_view TakeSized(std::string_view& values) {
  const std::string_view value = values.substr(sizeof(uint32_t), LoadRaw<uint32_t>(values.data()));
  values.remove_prefix(sizeof(uint32_t) + value.size());
  return value;
}

std::unique_ptr<RowEncoder> MakeSizedEncoder(std::unique_ptr<RowEncoder> lines) {
  return std::make_unique<SizedEncoder>(std::move(lines));
}

}  // namespace skep
