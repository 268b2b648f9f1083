#include "functions/parameters.h"
#include "functions/spark/forms.h"
#include "types/time_zone.h"

namespace skep {
namespace {

using parameter::kDate;
using parameter::kTimestamp;

template <int32_t kField(Date)>
Binder DateField() {
  return Taking({kDate}, TypeKind::Int, RowKernel([](Date date) { return kField(date); }));
}

int32_t Year(Date date) { return ToCivil(date).year; }
int32_t Quarter(Date date) { return (ToCivil(date).month + 2) / 3; }
int32_t Month(Date date) { return ToCivil(date).month; }
int32_t Day(Date date) { return ToCivil(date).day; }
int32_t DayOfWeek(Date date) { return IsoWeekday(date) % 7 + 1; }

// An ISO week belongs to the year of its Thursday.
int32_t WeekOfYear(Date date) {
  const Date thursday{date.days + 4 - IsoWeekday(date)};
  return (thursday.days - FromCivil({Year(thursday), 1, 1}).days) / 7 + 1;
}

// Every field of a negative interval is negative.
Binder OrOfInterval(Binder binder, TypeKind kind, int64_t unit, int64_t modulus) {
  return [=](const CallSite& call) -> Binding {
    if (call.args.size() != 1 || !call.args[0].type.Is(kind)) return binder(call);
    return {{kind}, TypeKind::Int, RowKernel([=](Int128 span) {
              return static_cast<int32_t>(span / unit % modulus);
            })};
  };
}

template <int64_t kSeconds, int64_t kModulus>
Binder TimeField() {
  const auto field = [](Timestamp timestamp) {
    const auto second_of_day =
        static_cast<uint32_t>(FloorModulo(ToSeconds(timestamp).seconds, kSecondsPerDay));
    return static_cast<int32_t>(second_of_day / kSeconds % kModulus);
  };
  return OrOfInterval(Taking({kTimestamp}, TypeKind::Int, RowKernel(field)),
                      TypeKind::IntervalDayTime, kSeconds * kNanosPerSecond, kModulus);
}

template <int64_t kSeconds>
Timestamp FloorSeconds(Timestamp timestamp) {
  return FromSeconds(FloorDivide(ToSeconds(timestamp).seconds, kSeconds) * kSeconds);
}

template <int32_t kMonths>
Timestamp FloorMonths(Timestamp timestamp) {
  const CivilDate civil = ToCivil(DateOf(timestamp));
  return StartOf(FromCivil({civil.year, (civil.month - 1) / kMonths * kMonths + 1, 1}));
}

Timestamp FloorWeek(Timestamp timestamp) {
  const Date date = DateOf(timestamp);
  return StartOf({date.days + 1 - IsoWeekday(date)});
}

Binder Floor(Timestamp (*floor)(Timestamp)) {
  return [floor](const CallSite& call) -> Binding {
    RequireCount(call, 1, 1);
    if (!call.args[0].type.Is(TypeKind::TimestampLocal)) {
      return BindKernel(call, {kTimestamp}, TypeKind::Timestamp, RowKernel(floor));
    }
    return {{TypeKind::TimestampLocal},
            TypeKind::TimestampLocal,
            RowKernel([floor, zone = TimeZone::OfSession(*call.environment.settings)](
                          Timestamp utc) mutable { return zone.ToUtc(floor(zone.ToLocal(utc))); })};
  };
}

Binding BindToDate(const CallSite& call) {
  RequireCount(call, 1, 1);
  Binding binding = BindKernel(call, {kDate}, TypeKind::Date, {});
  binding.form = Form::Identity;
  return binding;
}

std::string SpellField(const SparkCall& call) {
  if (call.args[0].type.IsTemporal()) return SameName(call);
  return Spell(call, "int(extract($a FROM $0))", {call.function.name});
}

const FunctionFamily kFields(
    "Dates and times",
    {
        {.name = "to_date",
         .usage = "to_date(time)",
         .help = "The DATE of a timestamp, or the one that a string begins with.",
         .examples = {{"to_date('2024-03-09 18:05:00')", "2024-03-09"},
                      {"to_date('2024/03/09')", "NULL"}},
         .bind = BindToDate,
         .spark = Sql("$0")},
        {.name = "year",
         .usage = "year(date)",
         .help = "The year of a date, or the whole years of an interval.",
         .examples = {{"year('2024-03-09')", "2024"}, {"year(INTERVAL '30' MONTH)", "2"}},
         .bind = OrOfInterval(DateField<Year>(), TypeKind::IntervalYearMonth, 12, INT64_MAX),
         .spark = SpellField},
        {.name = "quarter",
         .usage = "quarter(date)",
         .help = "The quarter of the year, from 1 to 4.",
         .examples = {{"quarter('2024-07-01')", "3"}},
         .bind = DateField<Quarter>(),
         .spark = SameName},
        {.name = "month",
         .usage = "month(date)",
         .help = "The month of a date, from 1 to 12, or the months of an interval beyond its whole "
                 "years.",
         .examples = {{"month('2024-03-09')", "3"}, {"month(INTERVAL '30' MONTH)", "6"}},
         .bind = OrOfInterval(DateField<Month>(), TypeKind::IntervalYearMonth, 1, 12),
         .spark = SpellField},
        {.name = "day",
         .aliases = {"dayofmonth"},
         .usage = "day(date)",
         .help = "The day of the month, or the whole days of an interval.",
         .examples = {{"day('2024-03-09')", "9"}, {"day(INTERVAL '50' HOUR)", "2"}},
         .bind = OrOfInterval(DateField<Day>(), TypeKind::IntervalDayTime, kNanosPerDay, INT64_MAX),
         .spark = SpellField},
        {.name = "dayofweek",
         .usage = "dayofweek(date)",
         .help = "1 for Sunday, up to 7 for Saturday.",
         .examples = {{"dayofweek('2024-03-09')", "7"}},
         .bind = DateField<DayOfWeek>(),
         .spark = SameName},
        {.name = "weekofyear",
         .usage = "weekofyear(date)",
         .help = "The ISO week number: weeks begin on Monday, and week 1 holds the year's first "
                 "Thursday.",
         .examples = {{"weekofyear('2024-03-09')", "10"}, {"weekofyear('2021-01-03')", "53"}},
         .bind = DateField<WeekOfYear>(),
         .spark = SameName},
        {.name = "hour",
         .usage = "hour(time)",
         .help = "The hour of a timestamp or interval, from 0 to 23.",
         .examples = {{"hour('2024-03-09 18:05:42')", "18"}, {"hour('18:05:42')", "NULL"}},
         .bind = TimeField<3600, 24>(),
         .spark = SpellField},
        {.name = "minute",
         .usage = "minute(time)",
         .help = "The minute of a timestamp or interval, from 0 to 59.",
         .examples = {{"minute('2024-03-09 18:05:42')", "5"}},
         .bind = TimeField<60, 60>(),
         .spark = SpellField},
        {.name = "second",
         .usage = "second(time)",
         .help = "The whole second of a timestamp or interval, from 0 to 59.",
         .examples = {{"second('2024-03-09 18:05:42.9')", "42"}},
         .bind = TimeField<1, 60>(),
         .spark = SpellField},
        {.name = "floor_year",
         .usage = "floor_year(time)",
         .help = "The start of the year. Also written FLOOR(time TO YEAR).",
         .examples = {{"floor_year(TIMESTAMP '2024-08-09 18:05:42')", "2024-01-01 00:00:00"}},
         .bind = Floor(FloorMonths<12>),
         .spark = Sql("date_trunc('year', $0)")},
        {.name = "floor_quarter",
         .usage = "floor_quarter(time)",
         .help = "The start of the quarter.",
         .examples = {{"floor_quarter(TIMESTAMP '2024-08-09 18:05:42')", "2024-07-01 00:00:00"}},
         .bind = Floor(FloorMonths<3>),
         .spark = Sql("date_trunc('quarter', $0)")},
        {.name = "floor_month",
         .usage = "floor_month(time)",
         .help = "The start of the month.",
         .examples = {{"floor_month(TIMESTAMP '2024-08-09 18:05:42')", "2024-08-01 00:00:00"}},
         .bind = Floor(FloorMonths<1>),
         .spark = Sql("date_trunc('month', $0)")},
        {.name = "floor_week",
         .usage = "floor_week(time)",
         .help = "The start of the week, which is on Monday.",
         .examples = {{"floor_week(TIMESTAMP '2024-08-09 18:05:42')", "2024-08-05 00:00:00"}},
         .bind = Floor(FloorWeek),
         .spark = Sql("date_trunc('week', $0)")},
        {.name = "floor_day",
         .usage = "floor_day(time)",
         .help = "The start of the day.",
         .examples = {{"floor_day(TIMESTAMP '2024-08-09 18:05:42')", "2024-08-09 00:00:00"}},
         .bind = Floor(FloorSeconds<kSecondsPerDay>),
         .spark = Sql("date_trunc('day', $0)")},
        {.name = "floor_hour",
         .usage = "floor_hour(time)",
         .help = "The start of the hour.",
         .examples = {{"floor_hour(TIMESTAMP '2024-08-09 18:05:42')", "2024-08-09 18:00:00"}},
         .bind = Floor(FloorSeconds<3600>),
         .spark = Sql("date_trunc('hour', $0)")},
        {.name = "floor_minute",
         .usage = "floor_minute(time)",
         .help = "The start of the minute.",
         .examples = {{"floor_minute(TIMESTAMP '2024-08-09 18:05:42')", "2024-08-09 18:05:00"}},
         .bind = Floor(FloorSeconds<60>),
         .spark = Sql("date_trunc('minute', $0)")},
        {.name = "floor_second",
         .usage = "floor_second(time)",
         .help = "The time without its fraction of a second.",
         .examples = {{"floor_second(TIMESTAMP '2024-08-09 18:05:42.75')", "2024-08-09 18:05:42"}},
         .bind = Floor(FloorSeconds<1>),
         .spark = Sql("date_trunc('second', $0)")},
    });

}  // namespace
}  // namespace skep
