#include "base/format.h"
#include "functions/cast.h"
#include "functions/signature.h"
#include "functions/spark/forms.h"

namespace skep {
namespace {

Binder ConvertTo(Type type) {
  return [type](const CallSite& call) {
    RequireCount(call, 1, 1);
    if (!BindCast(call.args[0].type, type, call.environment)) {
      RefuseArgument(call, 0, Format("of a type that converts to {}", type.ToString()));
    }
    return Binding{.params = {type}, .result = type, .form = Form::Identity};
  };
}

Binding RefuseCastByName(const CallSite& call) {
  throw Error(ErrorCode::Semantic, "a cast needs a type", call.span, "write CAST(value AS type)");
}

std::string SpellCast(const SparkCall& call) {
  return SparkCast(call.args[0].sql, call.args[0].type, call.result, call);
}

const FunctionFamily kConversions{
    "Conversions",
    {
        {.name = "cast",
         .usage = "CAST(value AS type)",
         .help = "The value in another type, or NULL if it does not fit. An integer that is too "
                 "big for a narrower integer type wraps around instead.",
         .examples = {{"CAST('7.9' AS INT)", "7"},
                      {"CAST('kiwi' AS INT)", "NULL"},
                      {"CAST(2.675 AS DECIMAL(4,2))", "2.68"}},
         .bind = RefuseCastByName,
         .spark = SpellCast,
         .hidden = true},
        {.name = "boolean",
         .usage = "boolean(value)",
         .help = "The value as a BOOLEAN. Zero and the strings '', '0', 'false', 'no' and 'off' "
                 "are false.",
         .examples = {{"boolean(3)", "true"}, {"boolean('Off')", "false"}},
         .bind = ConvertTo(TypeKind::Boolean),
         .spark = Sql("$0")},
        {.name = "tinyint",
         .usage = "tinyint(value)",
         .help = "The value as a TINYINT.",
         .examples = {{"tinyint(200)", "-56"}, {"tinyint('200')", "NULL"}},
         .bind = ConvertTo(TypeKind::TinyInt),
         .spark = Sql("$0")},
        {.name = "smallint",
         .usage = "smallint(value)",
         .help = "The value as a SMALLINT.",
         .examples = {{"smallint('-300')", "-300"}},
         .bind = ConvertTo(TypeKind::SmallInt),
         .spark = Sql("$0")},
        {.name = "int",
         .usage = "int(value)",
         .help = "The value as an INT, without its fraction.",
         .examples = {{"int(-2.8)", "-2"}},
         .bind = ConvertTo(TypeKind::Int),
         .spark = Sql("$0")},
        {.name = "bigint",
         .usage = "bigint(value)",
         .help = "The value as a BIGINT. A timestamp gives its seconds since 1970.",
         .examples = {{"bigint(timestamp('1970-01-01 00:01:00'))", "60"}},
         .bind = ConvertTo(TypeKind::BigInt),
         .spark = Sql("$0")},
        {.name = "float",
         .usage = "float(value)",
         .help = "The value as a FLOAT.",
         .examples = {{"float(1 / 3)", "0.33333334"}},
         .bind = ConvertTo(TypeKind::Float),
         .spark = Sql("$0")},
        {.name = "double",
         .usage = "double(value)",
         .help = "The value as a DOUBLE.",
         .examples = {{"double('25e6')", "2.5E7"}},
         .bind = ConvertTo(TypeKind::Double),
         .spark = Sql("$0")},
        {.name = "decimal",
         .usage = "decimal(value)",
         .help = "The value as a DECIMAL(10,0).",
         .examples = {{"`decimal`('6.5')", "7"}},
         .bind = ConvertTo(Type::Decimal(10, 0)),
         .spark = Sql("$0")},
        {.name = "string",
         .usage = "string(value)",
         .help = "The value as a STRING.",
         .examples = {{"string(true)", "TRUE"}},
         .bind = ConvertTo(TypeKind::String),
         .spark = Sql("$0")},
        {.name = "binary",
         .usage = "binary(text)",
         .help = "The bytes of a string, as a BINARY.",
         .examples = {{"hex(binary('蜂'))", "E89C82"}},
         .bind = ConvertTo(TypeKind::Binary),
         .spark = Sql("$0")},
        {.name = "date",
         .usage = "date(value)",
         .help = "A string or a timestamp as a DATE.",
         .examples = {{"date('2024-02-29 08:30:00')", "2024-02-29"}},
         .bind = ConvertTo(TypeKind::Date),
         .spark = Sql("$0")},
        {.name = "timestamp",
         .usage = "timestamp(value)",
         .help = "The value as a TIMESTAMP. An integer counts milliseconds since 1970, and any "
                 "other number seconds.",
         .examples = {{"timestamp(1500)", "1970-01-01 00:00:01.5"},
                      {"timestamp(90.0)", "1970-01-01 00:01:30"}},
         .bind = ConvertTo(TypeKind::Timestamp),
         .spark = Sql("$0")},
        {.name = "interval_year_month",
         .usage = "interval_year_month(text)",
         .help = "A string such as '2-6' as an interval of years and months.",
         .examples = {{"interval_year_month('2-6')", "2-6"}},
         .bind = ConvertTo(TypeKind::IntervalYearMonth)},
        {.name = "interval_day_time",
         .usage = "interval_day_time(text)",
         .help = "A string such as '3 04:05:06' as an interval of days and time.",
         .examples = {{"interval_day_time('3 4:5:6')", "3 04:05:06.000000000"}},
         .bind = ConvertTo(TypeKind::IntervalDayTime)},
    }};

}  // namespace
}  // namespace skep
