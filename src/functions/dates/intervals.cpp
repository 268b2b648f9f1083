#include "base/format.h"
#include "base/strings.h"
#include "functions/parameters.h"
#include "functions/spark/forms.h"
#include "types/decimal.h"
#include "types/interval.h"
#include "types/number_text.h"

namespace skep {
namespace {

struct Unit {
  std::string_view name;
  TypeKind kind;
  int64_t size;  // In months or nanoseconds; 0 for a unit of several fields.
  std::string_view example;
};

constexpr Unit kUnits[] = {{"year", TypeKind::IntervalYearMonth, 12, "2"},
                           {"month", TypeKind::IntervalYearMonth, 1, "6"},
                           {"year to month", TypeKind::IntervalYearMonth, 0, "2-6"},
                           {"week", TypeKind::IntervalDayTime, 7 * kNanosPerDay, "2"},
                           {"day", TypeKind::IntervalDayTime, kNanosPerDay, "3"},
                           {"hour", TypeKind::IntervalDayTime, 3600 * kNanosPerSecond, "12"},
                           {"minute", TypeKind::IntervalDayTime, 60 * kNanosPerSecond, "30"},
                           {"second", TypeKind::IntervalDayTime, kNanosPerSecond, "1.5"},
                           {"day to second", TypeKind::IntervalDayTime, 0, "3 12:30:01.5"}};

std::optional<Int128> Read(const Unit& unit, std::string_view text) {
  if (unit.size == 0 && unit.kind == TypeKind::IntervalYearMonth)
    return ParseYearMonthInterval(text);
  if (unit.size == 0) return ParseDayTimeInterval(text);
  if (unit.size == kNanosPerSecond) return ParseDecimal(text, Type::Decimal(19, 9));
  const std::optional<int32_t> count = ParseInteger<int32_t>(text);
  if (!count || text.find('.') != std::string_view::npos) return std::nullopt;
  return Int128{*count} * unit.size;
}

Binding BindUnit(const CallSite& call, const Unit& unit) {
  if (unit.size != 0 && parameter::kInt.accepts(call.args[1].type)) {
    return BindKernel(call, {parameter::kText, parameter::kInt}, unit.kind,
                      RowKernel([size = unit.size](Cell /*unit*/, int32_t count) {
                        return Int128{count} * size;
                      }));
  }
  return BindKernel(
      call, {parameter::kText, parameter::kPrinted}, unit.kind,
      RowKernel([&unit, span = call.span](Cell /*unit*/, std::string_view text) {
        if (const std::optional<Int128> interval = Read(unit, text)) return *interval;
        throw Error(ErrorCode::WrongArguments,
                    Format("{} is not an interval of {}", Quoted(text), Upper(unit.name)), span,
                    Format("write it like INTERVAL '{}' {}", unit.example, Upper(unit.name)));
      }));
}

Binding BindInterval(const CallSite& call) {
  RequireCount(call, 2, 2);
  const std::string& name = RequireConstant(call, 0).bytes();
  for (const Unit& unit : kUnits) {
    if (EqualsIgnoringCase(name, unit.name)) return BindUnit(call, unit);
  }
  throw Error(ErrorCode::Unsupported, Format("there are no intervals of {}", Upper(name)),
              call.span);
}

std::string SpellInterval(const SparkCall& call) {
  if (!call.args[1].type.IsIntegral()) RefuseOnSpark(call, "of a value that is not an INT");
  const Unit* unit = std::ranges::find(kUnits, Lower(SparkConstant(call, 0).bytes()), &Unit::name);
  return Spell(call, "($a * $1)", {SparkLiteral(Value::Integer(unit->size), call.result)});
}

const FunctionFamily kIntervals(
    "Dates and times", {
                           {.name = "interval",
                            .usage = "INTERVAL value unit",
                            .help = "A span of YEAR, MONTH, DAY, HOUR, MINUTE or SECOND, or of "
                                    "YEAR TO MONTH or DAY TO SECOND.",
                            .examples = {{"INTERVAL '2-6' YEAR TO MONTH", "2-6"},
                                         {"INTERVAL (30 + 6) HOUR", "1 12:00:00.000000000"}},
                            .bind = BindInterval,
                            .spark = SpellInterval,
                            .hidden = true},
                       });

}  // namespace
}  // namespace skep
