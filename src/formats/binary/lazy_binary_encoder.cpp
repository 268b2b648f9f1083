#include <algorithm>
#include <bit>

#include "base/error.h"
#include "base/format.h"
#include "base/strings.h"
#include "formats/binary/byte_output.h"
#include "formats/binary/lazy_binary.h"
#include "formats/text/line_blocks.h"
#include "types/decimal.h"
#include "types/value_text.h"
#include "types/writable.h"

namespace skep {
namespace {

void AppendValue(Cell cell, ByteBuffer& out);

// A bit for each of `count` values, set for those that are not NULL.
template <typename CellAt>
void AppendPresence(size_t first, size_t count, CellAt cell_at, ByteBuffer& out) {
  for (size_t byte = 0; byte < count; byte += 8) {
    unsigned bits = 0;
    for (size_t i = byte; i < std::min(byte + 8, count); ++i) {
      bits |= (cell_at(first + i).IsNull() ? 0U : 1U) << (i - byte);
    }
    out.Append(static_cast<char>(bits));
  }
}

template <typename CellAt>
void AppendValues(size_t first, size_t count, CellAt cell_at, ByteBuffer& out) {
  AppendPresence(first, count, cell_at, out);
  for (size_t i = first; i < first + count; ++i) AppendValue(cell_at(i), out);
}

template <typename CellAt>
void AppendMembers(size_t count, CellAt cell_at, ByteBuffer& out) {
  for (size_t first = 0; first < count; first += 8) {
    AppendValues(first, std::min<size_t>(8, count - first), cell_at, out);
  }
}

void AppendNested(Cell cell, ByteBuffer& out) {
  const Type& type = cell.type();
  if (type.Is(TypeKind::Struct)) {
    return AppendMembers(type.fields().size(), [cell](size_t i) { return cell.Member(i); }, out);
  }
  if (type.Is(TypeKind::Union)) {
    AppendValue(cell.Member(0), out);
    return AppendValue(cell.Member(1 + cell.Member(0).As<uint8_t>()), out);
  }
  AppendVariableInteger(static_cast<int64_t>(cell.Size()), out);
  if (type.Is(TypeKind::Array)) {
    return AppendValues(0, cell.Size(), [cell](size_t i) { return cell.Element(i); }, out);
  }
  AppendValues(
      0, 2 * cell.Size(), [cell](size_t i) { return cell.Element(i / 2).Member(i % 2); }, out);
}

void AppendFixed(Int128 number, size_t width, ByteBuffer& out) {
  out.Append(Writable::BigEndian(number, width).view());
}

void AppendScalar(Cell cell, ByteBuffer& out) {
  switch (cell.type().kind()) {
    case TypeKind::Boolean:
    case TypeKind::TinyInt:
      return out.Append(cell.As<char>());
    case TypeKind::SmallInt:
      return AppendFixed(cell.Integer(), 2, out);
    case TypeKind::Float:
      return AppendFixed(std::bit_cast<int32_t>(cell.As<float>()), 4, out);
    case TypeKind::Double:
      return AppendFixed(std::bit_cast<int64_t>(cell.As<double>()), 8, out);
    case TypeKind::Decimal: {
      const Decimal number = Normalized({cell.Integer(), cell.type().scale()});
      AppendVariableInteger(number.scale, out);
      return AppendText(Writable::BigInteger(number.unscaled).view(), out);
    }
    case TypeKind::Timestamp:
    case TypeKind::TimestampLocal:
      return out.Append(Writable::Time(ToSeconds(cell.As<Timestamp>())).view());
    case TypeKind::IntervalDayTime:
      AppendVariableInteger(static_cast<int64_t>(cell.Integer() / kNanosPerSecond), out);
      return AppendVariableInteger(static_cast<int64_t>(cell.Integer() % kNanosPerSecond), out);
    default:
      return AppendVariableInteger(static_cast<int64_t>(cell.Integer()), out);
  }
}

// A CHAR is stored with its padding.
std::string_view StoredBytes(Cell cell, std::string& scratch) {
  if (!cell.type().Is(TypeKind::Char)) return cell.Bytes();
  AppendPrimitive(cell, scratch);
  return scratch;
}

void AppendValue(Cell cell, ByteBuffer& out) {
  if (cell.IsNull()) return;
  if (std::string padded; LayoutOf(cell.type()) == Layout::Bytes) {
    return AppendText(StoredBytes(cell, padded), out);
  }
  if (cell.type().IsPrimitive()) return AppendScalar(cell, out);
  const size_t start = out.size();
  out.AppendBigEndian(0);
  AppendNested(cell, out);
  std::ranges::copy(Writable::BigEndian(out.size() - start - 4, 4).view(), out.data() + start);
}

class LazyBinaryEncoder final : public RowEncoder {
 public:
  explicit LazyBinaryEncoder(const FileFormat& format)
      : checks_(format.container == Container::Lines && format.ChecksText()) {}

  void StartBatch(const Batch& batch) override { columns_ = batch.columns; }

  void Encode(Selection rows, ByteBuffer& out) override {
    for (size_t i = 0; i < rows.size; ++i) {
      const size_t start = out.size();
      AppendMembers(columns_.size(), [&](size_t column) { return columns_[column][rows[i]]; }, out);
      if (checks_ && std::ranges::any_of(out.view().substr(start), IsLineEnd)) {
        throw Error(ErrorCode::Execution,
                    "a row of LazyBinarySerDe holds the byte of a line break, which would split it "
                    "in a text file",
                    {}, "store the table AS SEQUENCEFILE");
      }
      out.Append('\n');
    }
  }

 private:
  const bool checks_;
  std::span<const ColumnView> columns_;
};

// The field's own length is known, so its value goes without one.
class FieldEncoder final : public RowEncoder {
 public:
  explicit FieldEncoder(const FileFormat& format) : name_(format.columns[0].name) {}

  void StartBatch(const Batch& batch) override { column_ = batch.columns[0]; }

  void Encode(Selection rows, ByteBuffer& out) override {
    for (size_t i = 0; i < rows.size; ++i) {
      if (const Cell cell = column_[rows[i]]; !cell.IsNull()) Append(cell, out);
      out.Append('\n');
    }
  }

 private:
  void Append(Cell cell, ByteBuffer& out) const {
    const Type& type = cell.type();
    if (!type.IsPrimitive()) return AppendNested(cell, out);
    if (LayoutOf(type) != Layout::Bytes) return AppendScalar(cell, out);
    std::string padded;
    const std::string_view bytes = StoredBytes(cell, padded);
    if (bytes.empty() && type.Is(TypeKind::Binary)) {
      throw Error(ErrorCode::Execution,
                  Format("column {} holds an empty BINARY, which an RCFile cannot tell from NULL",
                         Quoted(name_)),
                  {}, "store the table AS ORC");
    }
    out.Append(bytes.empty() && type.Is(TypeKind::String) ? lazy_binary::kEmptyString : bytes);
  }

  const std::string& name_;
  ColumnView column_;
};

}  // namespace

std::unique_ptr<RowEncoder> MakeLazyBinaryEncoder(const FileFormat& format) {
  return std::make_unique<LazyBinaryEncoder>(format);
}

std::unique_ptr<RowEncoder> MakeLazyBinaryFieldEncoder(const FileFormat& format) {
  return std::make_unique<FieldEncoder>(format);
}

}  // namespace skep
