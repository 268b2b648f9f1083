#include "types/writable.h"

#include <bit>

namespace skep {

Writable Writable::BigInteger(Int128 number) {
  const UInt128 magnitude = number < 0 ? ~number : number;
  return BigEndian(number, (128 - __builtin_clzg(magnitude, 128)) / 8 + 1);
}

Writable Writable::Time(SplitSeconds time) {
  const bool is_long = time.seconds < 0 || time.seconds > INT32_MAX;
  const bool has_more = is_long || time.nanos != 0;
  Writable bytes = BigEndian((time.seconds & INT32_MAX) | (has_more ? 1U << 31 : 0U), 4);
  const int32_t reversed = ReversedNanos(time.nanos);
  if (has_more) bytes.AddVariable(is_long ? ~reversed : reversed);
  if (is_long) bytes.AddVariable(time.seconds >> 31);
  return bytes;
}

Writable& Writable::AddVariable(int64_t number) {
  if (number >= -112 && number <= 127) return Add(number, 1);
  const uint64_t magnitude = number < 0 ? ~number : number;
  const int width = (std::bit_width(magnitude) + 7) / 8;
  return Add((number < 0 ? -120 : -112) - width, 1).Add(magnitude, width);
}

int32_t ReversedNanos(int32_t nanos) {
  int32_t reversed = 0;
  for (int i = 0; i < 9; ++i, nanos /= 10) reversed = reversed * 10 + nanos % 10;
  return reversed;
}

}  // namespace skep
