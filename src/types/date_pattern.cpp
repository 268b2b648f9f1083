#include "types/date_pattern.h"

#include "types/clock_text.h"
#include "types/date_names.h"

namespace skep {
namespace {

constexpr std::string_view kLetters = "GyMdkHmsSEDFwWahKzZYuXL";
constexpr size_t kMostFieldChars = 32;

// An instant as the clocks of one zone showed it.
struct Reading {
  int64_t instant;
  int32_t offset;
  Date date;
  CivilDate civil;
  uint32_t second_of_day;
  uint32_t millis;
  int32_t years_left_out;
};

// A day too far off for a Date becomes one that differs only by whole cycles of its calendar.
std::pair<Date, int32_t> NearerDate(int64_t days) {
  if (std::abs(days) < INT32_MAX / 2) [[likely]]
    return {{static_cast<int32_t>(days)}, 0};
  const int64_t cycle_days = days > 0 ? 146'097 : 10'227 * 100;
  const int64_t cycles = days / cycle_days + (days > 0 ? 0 : 1);
  return {{static_cast<int32_t>(days - cycles * cycle_days)},
          static_cast<int32_t>(cycles * (days > 0 ? 400 : 28 * 100))};
}

char* WriteText(std::string_view text, char* out) { return std::ranges::copy(text, out).out; }

char* WriteName(std::string_view name, int count, char* out) {
  return WriteText(count >= 4 ? name : name.substr(0, 3), out);
}

char* WriteYear(int32_t year, int count, char* out) {
  const int32_t of_era = year > 0 ? year : 1 - year;
  return WritePadded(count == 2 ? of_era % 100 : of_era, count, out);
}

// Unlike the year, it has no era: it goes on to 0 and below.
char* WriteWeekYear(int32_t year, int count, char* out) {
  if (year < 0) *out++ = '-';
  return WritePadded(count == 2 ? std::abs(year) % 100 : std::abs(year), count, out);
}

char* WriteOffset(int32_t offset, bool with_minutes, bool with_colon, char* out) {
  const int32_t minutes = std::abs(offset) / 60;
  *out++ = offset < 0 ? '-' : '+';
  out = WriteTwoDigits(minutes / 60, out);
  if (with_colon) *out++ = ':';
  return with_minutes ? WriteTwoDigits(minutes % 60, out) : out;
}

char* WriteZoneName(const Reading& reading, const TimeZone& zone, int count, char* out) {
  const std::string abbreviation = zone.AbbreviationAt(reading.instant);
  if (count < 4) return WriteText(abbreviation, out);
  for (const ZoneName& known : kZoneNames) {
    if (known.abbreviation == abbreviation && known.minutes_ahead * 60 == reading.offset) {
      return WriteText(known.name, out);
    }
  }
  return WriteOffset(reading.offset, true, true, WriteText("GMT", out));
}

// A week belongs to the year of its Saturday.
int32_t WeekYear(Date date) { return ToHybridCivil({SundayOnOrBefore(date) + 6}).year; }

uint32_t WeekSince(CivilDate first, Date date) {
  return (date.days - SundayOnOrBefore(FromHybridCivil(first))) / 7 + 1;
}

char* WriteField(const DatePattern::Piece& piece, const Reading& reading, const TimeZone& zone,
                 char* out) {
  const int count = piece.count;
  const auto& [year, month, day] = reading.civil;
  const uint32_t hour = reading.second_of_day / 3600;
  uint32_t number = 0;
  switch (piece.letter) {
    case 'y':
      return WriteYear(year + reading.years_left_out, count, out);
    case 'Y':
      return WriteWeekYear(WeekYear(reading.date) + reading.years_left_out, count, out);
    case 'G':
      return WriteText(kEraNames[year > 0 ? 1 : 0], out);
    case 'E':
      return WriteName(kWeekdayNames[IsoWeekday(reading.date) % 7], count, out);
    case 'a':
      return WriteText(kHalfDayNames[hour / 12], out);
    case 'z':
      return WriteZoneName(reading, zone, count, out);
    case 'Z':
      return WriteOffset(reading.offset, true, false, out);
    case 'X':
      if (reading.offset == 0) return WriteText("Z", out);
      return WriteOffset(reading.offset, count > 1, count > 2, out);
    case 'M':
    case 'L':
      if (count >= 3) return WriteName(kMonthNames[month - 1], count, out);
      number = month;
      break;
    case 'd':
      number = day;
      break;
    case 'H':
      number = hour;
      break;
    case 'k':
      number = hour == 0 ? 24 : hour;
      break;
    case 'K':
      number = hour % 12;
      break;
    case 'h':
      number = (hour + 11) % 12 + 1;
      break;
    case 'm':
      number = reading.second_of_day / 60 % 60;
      break;
    case 's':
      number = reading.second_of_day % 60;
      break;
    case 'S':
      number = reading.millis;
      break;
    case 'u':
      number = IsoWeekday(reading.date);
      break;
    case 'D':
      number = reading.date.days - FromHybridCivil({year, 1, 1}).days + 1;
      break;
    case 'F':
      number = (day - 1) / 7 + 1;
      break;
    case 'w':
      number = WeekSince({WeekYear(reading.date), 1, 1}, reading.date);
      break;
    case 'W':
      number = WeekSince({year, month, 1}, reading.date);
      break;
    default:
      return out;
  }
  return WritePadded(number, count, out);
}

}  // namespace

std::optional<DatePattern> DatePattern::Compile(std::string_view pattern) {
  DatePattern compiled;
  std::vector<Piece>& pieces = compiled.pieces_;
  bool quoted = false;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char c = pattern[at];
    if (c == '\'' && !pattern.substr(at).starts_with("''")) {
      quoted = !quoted;
    } else if (quoted || std::isalpha(static_cast<unsigned char>(c)) == 0) {
      if (pieces.empty()) pieces.emplace_back();
      pieces.back().literal += c;
      if (c == '\'') ++at;
    } else {
      const size_t count = std::min(pattern.find_first_not_of(c, at), pattern.size()) - at;
      if (kLetters.find(c) == std::string_view::npos || (c == 'X' && count > 3))
        return std::nullopt;
      pieces.push_back({c, static_cast<int>(count)});
      at += count - 1;
    }
  }
  if (quoted) return std::nullopt;
  compiled.most_chars_ = pattern.size() + pieces.size() * kMostFieldChars;
  return compiled;
}

char* DatePattern::Write(SplitSeconds instant, TimeZone& zone, char* out) const {
  const int32_t offset = zone.LegacyOffsetAt(instant.seconds);
  const int64_t local = instant.seconds + offset;
  const auto [date, years_left_out] = NearerDate(FloorDivide(local, kSecondsPerDay));
  const Reading reading{.instant = instant.seconds,
                        .offset = offset,
                        .date = date,
                        .civil = ToHybridCivil(date),
                        .second_of_day = static_cast<uint32_t>(FloorModulo(local, kSecondsPerDay)),
                        .millis = static_cast<uint32_t>(instant.nanos / 1'000'000),
                        .years_left_out = years_left_out};
  for (const Piece& piece : pieces_) {
    out = WriteField(piece, reading, zone, out);
    if (piece.literal.size() == 1) {
      *out++ = piece.literal[0];
    } else if (!piece.literal.empty()) {
      out = WriteText(piece.literal, out);
    }
  }
  return out;
}

bool DatePattern::ShowsZone() const {
  return std::ranges::any_of(pieces_, [](const Piece& piece) {
    return piece.letter == 'z' || piece.letter == 'Z' || piece.letter == 'X';
  });
}

void DatePattern::Format(Timestamp utc, TimeZone& zone, std::string& out) const {
  const size_t start = out.size();
  out.resize(start + most_chars_);
  out.resize(Write(ToSeconds(utc), zone, out.data() + start) - out.data());
}

}  // namespace skep
