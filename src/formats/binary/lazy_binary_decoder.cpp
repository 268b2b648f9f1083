#include <bit>

#include "formats/binary/byte_input.h"
#include "formats/binary/lazy_binary.h"
#include "formats/binary/stored_values.h"
#include "types/value_text.h"
#include "types/writable.h"

namespace skep {
namespace {

// The bytes of a value, without its length. No data at all, not merely none, is NULL.
using Stored = std::string_view;

Timestamp TakeTime(ByteInput& in) {
  const size_t word = TakeInt(in);
  const int64_t fraction = word > INT32_MAX ? TakeVariableInteger(in) : 0;
  const uint64_t high_bits = fraction < 0 ? TakeVariableInteger(in) : 0;
  const int64_t reversed = fraction < 0 ? ~fraction : fraction;
  if (reversed >= kNanosPerSecond) throw Malformed("a timestamp is damaged");
  return FromSeconds(static_cast<int64_t>(high_bits << 31 | (word & INT32_MAX)),
                     ReversedNanos(static_cast<int32_t>(reversed)));
}

void SkipScalar(ByteInput& in, const Type& type) {
  switch (type.kind()) {
    case TypeKind::Int:
    case TypeKind::BigInt:
    case TypeKind::Date:
    case TypeKind::IntervalYearMonth:
      TakeVariableInteger(in);
      break;
    case TypeKind::IntervalDayTime:
      TakeVariableInteger(in);
      TakeVariableInteger(in);
      break;
    case TypeKind::Decimal:
      TakeVariableInteger(in);
      TakeText(in);
      break;
    case TypeKind::Timestamp:
    case TypeKind::TimestampLocal:
      TakeTime(in);
      break;
    default:
      in.Take(WidthOf(LayoutOf(type)));
  }
}

Stored TakeValue(ByteInput& in, const Type& type) {
  if (!type.IsPrimitive()) return in.Take(TakeInt(in));
  if (LayoutOf(type) == Layout::Bytes) return TakeText(in);
  const std::string_view start = in.rest;
  SkipScalar(in, type);
  return start.substr(0, start.size() - in.rest.size());
}

bool IsSet(std::string_view bits, size_t index) { return (bits[index / 8] >> index % 8 & 1) != 0; }

// Members that were added after the value was written are NULL.
template <typename Visitor>
void ForEachMember(ByteInput in, std::span<const Field> fields, Visitor visit) {
  std::string_view present;
  for (size_t i = 0; i < fields.size(); ++i) {
    if (i % 8 == 0) present = in.rest.empty() ? std::string_view("\0", 1) : in.Take(1);
    visit(i, IsSet(present, i % 8) ? TakeValue(in, fields[i].type) : Stored());
  }
}

void Decode(Stored value, Column& out, size_t row);

void DecodeList(ByteInput in, Column& out, size_t row) {
  const bool is_map = out.type().Is(TypeKind::Map);
  const size_t parts = is_map ? 2 : 1;
  const size_t count = TakeLength(in);
  const std::string_view present = in.Take((parts * count + 7) / 8);
  const size_t first = out.SetList(row, count);
  for (size_t i = 0; i < parts * count; ++i) {
    Column& items = is_map ? out.Child(0).Child(i % 2) : out.Child(0);
    Decode(IsSet(present, i) ? TakeValue(in, items.type()) : Stored(), items, first + i / parts);
  }
}

void DecodeScalar(ByteInput in, Column& out, size_t row) {
  switch (out.type().kind()) {
    case TypeKind::Boolean:
      return out.SetInteger(row, in.Take(1)[0] != 0 ? 1 : 0);
    case TypeKind::TinyInt:
      return out.SetInteger(row, SignedBigEndian(in.Take(1)));
    case TypeKind::SmallInt:
      return out.SetInteger(row, SignedBigEndian(in.Take(2)));
    case TypeKind::Float:
      return out.SetReal(row, std::bit_cast<float>(LoadBigEndian(in.Take(4).data())));
    case TypeKind::Double:
      return out.SetReal(row,
                         std::bit_cast<double>(static_cast<int64_t>(SignedBigEndian(in.Take(8)))));
    case TypeKind::Decimal: {
      const int64_t scale = TakeVariableInteger(in);
      return SetStoredDecimal(TakeText(in), scale, out, row);
    }
    case TypeKind::Timestamp:
    case TypeKind::TimestampLocal:
      return out.SetInteger(row, TakeTime(in).nanos);
    case TypeKind::IntervalDayTime: {
      const int64_t seconds = TakeVariableInteger(in);
      return out.SetInteger(row, FromSeconds(seconds, TakeVariableInteger(in)).nanos);
    }
    default:
      return out.SetInteger(row, TakeVariableInteger(in));
  }
}

void Decode(Stored value, Column& out, size_t row) {
  const Type& type = out.type();
  if (value.data() == nullptr) return out.SetNull(row);
  ByteInput in{value};
  if (LayoutOf(type) == Layout::Bytes) return out.BorrowBytes(row, FitText(value, type));
  if (type.IsPrimitive()) return DecodeScalar(in, out, row);
  if (LayoutOf(type) == Layout::List) return DecodeList(in, out, row);
  if (type.Is(TypeKind::Struct)) {
    return ForEachMember(in, type.fields(),
                         [&](size_t i, Stored member) { Decode(member, out.Child(i), row); });
  }
  Column& chosen = SetUnionTag(static_cast<uint8_t>(in.Take(1)[0]), out, row);
  Decode(in.rest.empty() ? Stored() : TakeValue(in, chosen.type()), chosen, row);
}

class LazyBinaryDecoder final : public RecordDecoder {
 public:
  explicit LazyBinaryDecoder(std::span<const Field> columns) : columns_(columns) {}

  void StartBatch(const Records& records) override {
    values_.clear();
    for (size_t row = 0; row < records.count; ++row) {
      ForEachMember({records.Rest(row).In(records.text)}, columns_,
                    [&](size_t, Stored value) { values_.push_back(value); });
    }
  }

  void ReadColumn(size_t column, Selection rows, Column& out) override {
    for (size_t i = 0; i < rows.size; ++i) {
      Decode(values_[rows[i] * columns_.size() + column], out, i);
    }
  }

 private:
  std::span<const Field> columns_;
  std::vector<Stored> values_;
};

}  // namespace

std::unique_ptr<RecordDecoder> MakeLazyBinaryDecoder(const FileFormat& format, size_t width) {
  return std::make_unique<LazyBinaryDecoder>(std::span(format.columns).first(width));
}

void DecodeLazyBinaryField(std::string_view field, Column& out, size_t row) {
  if (field.empty()) return out.SetNull(row);
  const bool is_empty = field == lazy_binary::kEmptyString && out.type().Is(TypeKind::String);
  Decode(is_empty ? "" : field, out, row);
}

}  // namespace skep
