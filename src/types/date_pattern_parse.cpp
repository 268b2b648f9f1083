#include <utility>

#include "base/sandbox.h"
#include "base/strings.h"
#include "types/clock_text.h"
#include "types/date_names.h"
#include "types/date_pattern.h"

namespace skep {
namespace {

using Piece = DatePattern::Piece;

// Reads the fields of one text, then works out what they name, as java.util.Calendar does.
class FieldReader {
 public:
  // Without a zone, reads strictly.
  FieldReader(std::string_view text, TimeZone* zone) : scanner_(text), zone_(zone) {}

  bool ReadAll(const std::vector<Piece>& pieces) {
    for (const Piece& piece : pieces) {
      const bool abuts_next = piece.literal.empty() && &piece != &pieces.back();
      if (piece.letter != 0 && !ReadField(piece, abuts_next)) return false;
      for (const char c : piece.literal) {
        if (!scanner_.Take(c)) return false;
      }
    }
    return !strict() || (scanner_.AtEnd() && InRange());
  }

  std::optional<Timestamp> Resolve() {
    constexpr int64_t kLargestYear = 5'000'000;
    int64_t year = era_ == 0 ? 1 - year_ : year_;
    int64_t month = month_;
    if (month < 1 || month > 12) {
      year += FloorDivide(month - 1, 12);
      month = FloorModulo(month - 1, 12) + 1;
    }
    if (std::abs(year) > kLargestYear) return std::nullopt;
    const int64_t hour = half_day_clock_ ? hour_ + 12 * half_day_ : hour_;
    const int64_t local =
        ResolveDay(static_cast<int32_t>(year), static_cast<int32_t>(month)) * kSecondsPerDay +
        hour * 3600 + minute_ * 60 + second_;
    if (offset_ || strict()) return FromSeconds(local - offset_.value_or(0), nanos_);
    return FromSeconds(zone_->InstantOf(local, TimeZone::Repeated::Later), nanos_);
  }

 private:
  bool strict() const { return zone_ == nullptr; }

  bool ReadField(const Piece& piece, bool abuts_next) {
    // Only a number that another field follows at once is held to its width, blanks included.
    int width = abuts_next ? piece.count : 18;
    if (abuts_next && scanner_.rest().size() < static_cast<size_t>(width)) return false;
    while (!scanner_.AtDigit() && !strict() && (scanner_.Take(' ') || scanner_.Take('\t'))) --width;
    switch (piece.letter) {
      case 'y':
      case 'Y':
        return ReadYear(piece, width);
      case 'M':
      case 'L':
        if (piece.count < 3) return ReadNumber(width, month_);
        return ReadName(kMonthNames, month_) && ++month_ > 0;
      case 'd':
        return ReadDay('d', width, day_);
      case 'D':
      case 'F':
      case 'w':
      case 'W':
        return ReadDay(piece.letter, width, ordinal_);
      case 'E':
        return ReadName(kWeekdayNames, weekday_.emplace());
      case 'u':
        return ReadNumber(width, weekday_.emplace());
      case 'H':
      case 'k':
      case 'K':
      case 'h':
        return ReadHour(piece.letter, width);
      case 'a':
        return ReadName(kHalfDayNames, half_day_);
      case 'm':
        return ReadNumber(width, minute_);
      case 's':
        return ReadNumber(width, second_);
      case 'S':
        return ReadFraction(piece.count, width);
      case 'G':
        return ReadName(kEraNames, era_);
      case 'X':
        return ReadIsoOffset(piece.count > 1, piece.count > 2);
      default:
        return ReadZone();
    }
  }

  bool ReadNumber(int width, int64_t& number) {
    const bool negative = !scanner_.AtDigit() && !strict() && scanner_.Take('-');
    if (!scanner_.Number(1, std::min(negative ? width - 1 : width, 18), number)) return false;
    number = static_cast<int32_t>(negative ? -number : number);
    return true;
  }

  bool TakeWord(std::string_view word) {
    if (!EqualsIgnoringCase(scanner_.rest().substr(0, word.size()), word)) return false;
    scanner_.Skip(word.size());
    return true;
  }

  bool ReadName(std::span<const std::string_view> names, int64_t& index) {
    for (index = 0; index < std::ssize(names); ++index) {
      const std::string_view short_name = names[index].substr(0, 3);
      if (!TakeWord(short_name)) continue;
      TakeWord(names[index].substr(short_name.size()));
      return true;
    }
    return false;
  }

  bool ReadYear(const Piece& piece, int width) {
    const size_t before = scanner_.rest().size();
    if (!ReadNumber(width, year_)) return false;
    week_year_ = piece.letter == 'Y' && !strict();
    if (piece.count <= 2 && before - scanner_.rest().size() == 2 && year_ >= 0) {
      // Two digits name a year from 80 years ago to 20 years ahead.
      static const int earliest =
          ToCivil(DateOf(FromSeconds(CurrentMilliseconds() / 1000))).year - 80;
      year_ = earliest + FloorModulo(year_ - earliest, 100);
    }
    return true;
  }

  bool ReadDay(char letter, int width, int64_t& field) {
    // A week names a day only together with a weekday, so it gives way to a day that was read.
    const bool is_week = letter != 'd' && letter != 'D';
    if (!is_week || day_from_ == 0) day_from_ = letter;
    if (letter == 'w') has_week_of_year_ = true;
    return ReadNumber(width, field);
  }

  bool ReadHour(char letter, int width) {
    if (!ReadNumber(width, hour_)) return false;
    half_day_clock_ = letter == 'h' || letter == 'K';
    if ((letter == 'h' && hour_ == 12) || (letter == 'k' && hour_ == 24)) hour_ = 0;
    return true;
  }

  bool ReadFraction(int count, int width) {
    if (!strict()) {  // SimpleDateFormat reads a count of milliseconds, however many digits it has.
      if (!ReadNumber(width, nanos_)) return false;
      nanos_ *= 1'000'000;
      return true;
    }
    ClockScanner digits(scanner_.rest().substr(0, count));
    const size_t before = digits.rest().size();
    if (!digits.Fraction(nanos_)) return false;
    scanner_.Skip(before - digits.rest().size());
    nanos_ -= nanos_ % 1'000'000;  // Joda-Time keeps only milliseconds.
    return true;
  }

  bool ReadOffset(int hour_digits, bool with_minutes, bool with_colon) {
    const bool negative = scanner_.Take('-');
    int64_t hours = 0;
    int64_t minutes = 0;
    if (!negative && !scanner_.Take('+')) return false;
    if (!scanner_.Number(hour_digits, 2, hours) || hours > 23) return false;
    if (scanner_.Take(':') != with_colon && !strict()) return false;
    if (with_minutes && (!scanner_.Number(2, 2, minutes) || minutes > 59)) return false;
    offset_ = (hours * 3600 + minutes * 60) * (negative ? -1 : 1);
    return true;
  }

  bool ReadIsoOffset(bool with_minutes, bool with_colon) {
    offset_ = 0;
    return scanner_.Take('Z') || ReadOffset(2, with_minutes, with_colon);
  }

  bool AtSign() const {
    return scanner_.rest().starts_with('+') || scanner_.rest().starts_with('-');
  }

  bool ReadZone() {
    if (strict() && ReadIsoOffset(true, false)) return true;
    if (AtSign()) return ReadOffset(2, true, false);
    offset_ = 0;
    if (TakeWord("GMT")) return !AtSign() || ReadOffset(1, true, true);
    // CST is China's in China, and America's elsewhere.
    const ZoneName* found = nullptr;
    const std::string_view text = scanner_.rest();
    for (const ZoneName& known : kZoneNames) {
      const bool is_local = known.minutes_ahead * 60 == TimeZone::System().StandardOffset();
      if (found != nullptr && !is_local) continue;
      const ClockScanner before = std::exchange(scanner_, ClockScanner(text));
      if (TakeWord(known.name) || TakeWord(known.abbreviation)) {
        found = &known;
      } else {
        scanner_ = before;
      }
    }
    if (found != nullptr) offset_ = found->minutes_ahead * 60;
    return found != nullptr;
  }

  bool InRange() const {
    return month_ >= 1 && month_ <= 12 && day_ >= 1 &&
           day_ <= DaysInMonth(static_cast<int32_t>(year_), static_cast<int32_t>(month_)) &&
           hour_ >= 0 && hour_ < (half_day_clock_ ? 12 : 24) && minute_ >= 0 && minute_ < 60 &&
           second_ >= 0 && second_ < 60;
  }

  int64_t ResolveDay(int32_t year, int32_t month) const {
    if (!week_year_ && (day_from_ == 'd' || (day_from_ == 0 && !weekday_))) {
      const bool plain = day_ >= 1 && day_ <= 31;
      const CivilDate civil{year, month, plain ? static_cast<int32_t>(day_) : 1};
      return (strict() ? FromCivil(civil) : FromHybridCivil(civil)).days + day_ - civil.day;
    }
    const int64_t weekday = FloorModulo(weekday_.value_or(0), 7);
    const Date new_year = FromHybridCivil({year, 1, 1});
    // YYYY sets the month and the day aside, which surprises those who meant yyyy.
    if (week_year_ || day_from_ == 'w') {
      return SundayOnOrBefore(new_year) + (has_week_of_year_ ? ordinal_ - 1 : 0) * 7 + weekday;
    }
    if (day_from_ == 'D') return new_year.days + ordinal_ - 1;
    const Date first = FromHybridCivil({year, month, 1});
    if (day_from_ == 'W') return SundayOnOrBefore(first) + (ordinal_ - 1) * 7 + weekday;
    return first.days + FloorModulo(weekday - IsoWeekday(first), 7) + (ordinal_ - 1) * 7;
  }

  ClockScanner scanner_;
  TimeZone* zone_;
  int64_t era_ = 1;
  int64_t year_ = 1970;
  int64_t month_ = 1;
  int64_t day_ = 1;
  int64_t ordinal_ = 1;  // Of the day or week within the year or month.
  int64_t half_day_ = 0;
  int64_t hour_ = 0;
  int64_t minute_ = 0;
  int64_t second_ = 0;
  int64_t nanos_ = 0;
  std::optional<int64_t> weekday_;
  std::optional<int64_t> offset_;
  char day_from_ = 0;  // The letter that decides the day.
  bool week_year_ = false;
  bool has_week_of_year_ = false;
  bool half_day_clock_ = true;
};

std::optional<Timestamp> Read(const std::vector<Piece>& pieces, std::string_view text,
                              TimeZone* zone) {
  FieldReader reader(text, zone);
  return !pieces.empty() && reader.ReadAll(pieces) ? reader.Resolve() : std::nullopt;
}

}  // namespace

std::optional<Timestamp> DatePattern::Parse(std::string_view text, TimeZone& zone) const {
  return Read(pieces_, text, &zone);
}

std::optional<Timestamp> DatePattern::ParseStrictly(std::string_view text) const {
  return Read(pieces_, text, nullptr);
}

}  // namespace skep
