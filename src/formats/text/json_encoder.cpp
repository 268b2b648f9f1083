#include "base/error.h"
#include "formats/row_encoder.h"
#include "formats/text/strict_json.h"
#include "types/value_text.h"

namespace skep {
namespace {

void AppendForeign(Cell cell, std::string& out) {
  if (cell.type().Is(TypeKind::Union)) {
    throw Error(ErrorCode::Unsupported, "JsonSerDe cannot write a UNIONTYPE");
  }
  AppendJsonString(cell.Bytes(), out);
}

class JsonEncoder final : public RowEncoder {
 public:
  explicit JsonEncoder(const FileFormat& format) : columns_(format.columns) {}

  void StartBatch(const Batch& batch) override { batch_ = batch; }

  void Encode(Selection rows, ByteBuffer& out) override {
    for (size_t i = 0; i < rows.size; ++i) {
      line_.clear();
      json_.AppendObject(columns_, [&](size_t column) { return batch_.columns[column][rows[i]]; });
      line_ += '\n';
      out.Append(line_);
    }
  }

 private:
  const std::vector<Field>& columns_;
  Batch batch_;
  std::string line_;
  StrictJson json_{AppendForeign, line_};
};

}  // namespace

std::unique_ptr<RowEncoder> MakeJsonEncoder(const FileFormat& format) {
  return std::make_unique<JsonEncoder>(format);
}

}  // namespace skep
