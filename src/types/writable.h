#pragma once

// Values as Hadoop's and Hive's Writable classes serialise them, for binary files and for hashing.

#include <string_view>

#include "types/calendar.h"

namespace skep {

// The bytes of one such value.
class Writable {
 public:
  // A small number itself, or else a byte that says how many follow.
  static Writable VariableInteger(int64_t number) { return Writable().AddVariable(number); }
  static Writable BigEndian(Int128 number, size_t width) { return Writable().Add(number, width); }
  // The shortest two's complement form, as BigInteger gives it.
  static Writable BigInteger(Int128 number);
  // 31 bits of the seconds; then, if needed, the digits of the fraction reversed and the other
  // bits.
  static Writable Time(SplitSeconds time);

  std::string_view view() const { return {bytes_, size_}; }

 private:
  Writable& Add(Int128 number, size_t width) {
    while (width-- > 0) bytes_[size_++] = static_cast<char>(number >> (8 * width));
    return *this;
  }
  Writable& AddVariable(int64_t number);

  char bytes_[24]{};
  size_t size_ = 0;
};

// The nine digits of a count of nanoseconds, last first.
int32_t ReversedNanos(int32_t nanos);

}  // namespace skep
