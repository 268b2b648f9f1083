#include "types/hive_hash.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "types/calendar.h"
#include "types/decimal.h"
#include "types/time_zone.h"
#include "types/writable.h"

namespace skep {
namespace {

// Java's int arithmetic wraps, so hashes are unsigned until they leave this file.
using PrimitiveHash = uint32_t (*)(Cell);

uint32_t HashNested(Cell cell, PrimitiveHash primitive) {
  if (cell.IsNull()) return 0;
  uint32_t hash = 0;
  switch (cell.type().kind()) {
    case TypeKind::Array:
      for (size_t i = 0; i < cell.Size(); ++i)
        hash = 31 * hash + HashNested(cell.Element(i), primitive);
      return hash;
    case TypeKind::Map:
      for (size_t i = 0; i < cell.Size(); ++i) {
        hash += HashNested(cell.MapKey(i), primitive) ^ HashNested(cell.MapValue(i), primitive);
      }
      return hash;
    case TypeKind::Struct:
      for (size_t i = 0; i < cell.type().fields().size(); ++i) {
        hash = 31 * hash + HashNested(cell.Member(i), primitive);
      }
      return hash;
    case TypeKind::Union:
      return HashNested(cell.Member(1 + cell.Member(0).As<int8_t>()), primitive);
    default:
      return primitive(cell);
  }
}

uint32_t Fold(uint64_t bits) { return static_cast<uint32_t>(bits ^ (bits >> 32)); }

// Java gives every NaN the same bits.
int32_t BitsOf(float number) {
  return std::isnan(number) ? 0x7FC00000 : std::bit_cast<int32_t>(number);
}
int64_t BitsOf(double number) {
  return std::isnan(number) ? 0x7FF8000000000000 : std::bit_cast<int64_t>(number);
}

uint32_t HashBytes(std::string_view bytes, uint32_t hash) {
  for (const char byte : bytes) hash = 31 * hash + static_cast<int8_t>(byte);
  return hash;
}

Decimal NormalizedDecimal(Cell cell) { return Normalized({cell.Integer(), cell.type().scale()}); }

// BigDecimal.hashCode.
uint32_t HashDecimal(Decimal number) {
  const Int128 magnitude = number.unscaled < 0 ? -number.unscaled : number.unscaled;
  uint32_t hash = 0;
  for (int shift = 96; shift >= 0; shift -= 32)
    hash = 31 * hash + static_cast<uint32_t>(magnitude >> shift);
  return 31 * (number.unscaled < 0 ? -hash : hash) + number.scale;
}

uint32_t JavaHashOfPrimitive(Cell cell) {
  switch (cell.type().kind()) {
    case TypeKind::BigInt:
      return Fold(cell.As<int64_t>());
    case TypeKind::Float:
      return BitsOf(cell.As<float>());
    case TypeKind::Double:
      return Fold(BitsOf(cell.As<double>()));
    case TypeKind::Decimal:
      return HashDecimal(NormalizedDecimal(cell));
    case TypeKind::String:
      return HashBytes(cell.Bytes(), 0);
    case TypeKind::Varchar:
    case TypeKind::Char:
    case TypeKind::Binary:
      return HashBytes(cell.Bytes(), 1);
    case TypeKind::Timestamp: {
      // To keep rows in their buckets, 3.1 hashes the instant that older versions held.
      thread_local TimeZone zone = TimeZone::System();
      const auto [seconds, nanos] =
          ToSeconds(zone.ToUtc(ToHybridCalendar(cell.As<Timestamp>()), TimeZone::Repeated::Later));
      return Fold(static_cast<uint64_t>(seconds) << 30 | nanos);
    }
    case TypeKind::TimestampLocal: {
      const auto [seconds, nanos] = ToSeconds(cell.As<Timestamp>());
      return Fold(seconds) + 51U * nanos;
    }
    case TypeKind::IntervalDayTime: {
      const auto seconds = static_cast<int64_t>(cell.As<Int128>() / kNanosPerSecond);
      return (17 * 37 + Fold(seconds)) * 37 +
             static_cast<uint32_t>(cell.As<Int128>() % kNanosPerSecond);
    }
    default:
      return static_cast<uint32_t>(cell.Integer());
  }
}

// MurmurHash3's 32-bit form, but for the last bytes, which Hive takes as signed.
uint32_t Murmur(std::string_view bytes) {
  constexpr uint32_t kSeed = 104729;
  const auto scramble = [](uint32_t word) {
    return std::rotl(word * 0xCC9E2D51U, 15) * 0x1B873593U;
  };
  uint32_t hash = kSeed;
  size_t at = 0;
  for (; at + 4 <= bytes.size(); at += 4) {
    uint32_t word = 0;
    std::memcpy(&word, bytes.data() + at, 4);
    hash = std::rotl(hash ^ scramble(word), 13) * 5 + 0xE6546B64U;
  }
  uint32_t tail = 0;
  for (int shift = 0; at < bytes.size(); ++at, shift += 8) {
    tail ^= static_cast<uint32_t>(static_cast<int8_t>(bytes[at])) << shift;
  }
  hash ^= scramble(tail) ^ static_cast<uint32_t>(bytes.size());
  hash = (hash ^ (hash >> 16)) * 0x85EBCA6BU;
  hash = (hash ^ (hash >> 13)) * 0xC2B2AE35U;
  return hash ^ (hash >> 16);
}

uint32_t MurmurOf(Int128 number, size_t width) {
  return Murmur(Writable::BigEndian(number, width).view());
}

uint32_t MurmurOfPrimitive(Cell cell) {
  switch (cell.type().kind()) {
    case TypeKind::Boolean:
    case TypeKind::TinyInt:
      return cell.As<int8_t>();
    case TypeKind::SmallInt:
      return MurmurOf(cell.As<int16_t>(), 2);
    case TypeKind::BigInt:
      return MurmurOf(cell.As<int64_t>(), 8);
    // Hive takes a number's bits as an integer, and then converts that to floating point again.
    case TypeKind::Float:
      return MurmurOf(BitsOf(static_cast<float>(BitsOf(cell.As<float>()))), 4);
    case TypeKind::Double:
      return MurmurOf(BitsOf(static_cast<double>(BitsOf(cell.As<double>()))), 8);
    case TypeKind::Decimal:
      return Murmur(Writable::BigInteger(NormalizedDecimal(cell).unscaled).view());
    case TypeKind::String:
    case TypeKind::Varchar:
    case TypeKind::Char:
    case TypeKind::Binary:
      return Murmur(cell.Bytes());
    case TypeKind::Timestamp:
    case TypeKind::TimestampLocal:
      return Murmur(Writable::Time(ToSeconds(cell.As<Timestamp>())).view());
    default:
      return MurmurOf(JavaHashOfPrimitive(cell), 4);
  }
}

}  // namespace

int32_t HiveHash(Cell cell) { return static_cast<int32_t>(HashNested(cell, JavaHashOfPrimitive)); }

int32_t BucketHash(std::span<const ColumnView> keys, size_t row, int bucketing_version) {
  const PrimitiveHash primitive = bucketing_version == 2 ? MurmurOfPrimitive : JavaHashOfPrimitive;
  uint32_t hash = 0;
  for (const ColumnView& key : keys) hash = 31 * hash + HashNested(key[row], primitive);
  return static_cast<int32_t>(hash);
}

}  // namespace skep
