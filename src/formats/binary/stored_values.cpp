#include "formats/binary/stored_values.h"

#include "formats/binary/byte_input.h"
#include "types/decimal.h"

namespace skep {

void SetStoredDecimal(std::string_view unscaled, int64_t scale, Column& out, size_t row) {
  if (scale < 0 || scale > Type::kMaxPrecision) throw Malformed("a decimal's scale is damaged");
  // A field of fixed width may only repeat the sign.
  while (unscaled.size() > sizeof(Int128) &&
         static_cast<int8_t>(unscaled[0]) == static_cast<int8_t>(unscaled[1]) >> 7) {
    unscaled.remove_prefix(1);
  }
  if (unscaled.size() > sizeof(Int128)) return out.SetNull(row);
  const Decimal number{SignedBigEndian(unscaled), static_cast<int>(scale)};
  if (!FitsPrecision(number.unscaled, Type::kMaxPrecision)) return out.SetNull(row);
  const std::optional<Int128> fitted = Rescale(number, out.type());
  fitted ? out.SetInteger(row, *fitted) : out.SetNull(row);
}

Column& SetUnionTag(size_t tag, Column& out, size_t row) {
  const size_t alternatives = out.type().fields().size() - 1;
  if (tag >= alternatives) throw Malformed("a union's tag is damaged");
  out.Child(0).SetInteger(row, tag);
  for (size_t other = 0; other < alternatives; ++other) {
    if (other != tag) out.Child(1 + other).SetNull(row);
  }
  return out.Child(1 + tag);
}

}  // namespace skep
