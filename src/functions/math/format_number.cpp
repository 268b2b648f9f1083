#include "base/format.h"
#include "functions/math/number_pattern.h"
#include "functions/signature.h"
#include "functions/spark/forms.h"

namespace skep {
namespace {

class NumberFormatter {
 public:
  std::string_view operator()(Cell number, Cell format) {
    Choose(format);
    text_.clear();
    if (number.type().IsFloating()) {
      pattern_->Append(number.Real(), text_);
    } else {
      pattern_->Append(Decimal{number.Integer(), number.type().scale()}, text_);
    }
    return text_;
  }

 private:
  // Keeps the pattern for as long as rows ask for the same one.
  void Choose(Cell format) {
    if (format.type().IsText()) {
      if (!pattern_ || format.Bytes() != source_) pattern_.emplace(source_ = format.Bytes());
      return;
    }
    const auto places = format.As<int32_t>();
    if (places < 0) {
      throw Error(ErrorCode::Execution,
                  Format("`format_number` cannot show {} decimal places", places));
    }
    if (!pattern_ || places != places_) pattern_ = NumberPattern::WithPlaces(places_ = places);
  }

  std::optional<NumberPattern> pattern_;
  std::string source_;
  int places_ = 0;
  std::string text_;
};

Binding BindFormatNumber(const CallSite& call) {
  RequireCount(call, 2, 2);
  const Type& number = call.args[0].type;
  const Type& format = call.args[1].type;
  if (!number.IsNumeric() && !number.Is(TypeKind::Void)) RefuseArgument(call, 0, "a number");
  if (!format.IsIntegral() && !format.IsText() && !format.Is(TypeKind::Void)) {
    RefuseArgument(call, 1, "an integer or a pattern");
  }
  return {.params = {number, format.IsText() ? format : TypeKind::Int},
          .result = TypeKind::String,
          .kernel = RowKernel(NumberFormatter())};
}

std::string SpellFormatNumber(const SparkCall& call) {
  if (call.args[1].type.IsText()) {
    const Value& pattern = SparkConstant(call, 1);
    if (pattern.IsNull()) return SparkLiteral({}, call.result);
    // Hive's Java 8 reads that part otherwise than Spark's Java does.
    if (pattern.bytes().find(';') != std::string::npos)
      RefuseOnSpark(call, "with a pattern for negative numbers");
  }
  const Type& type = call.args[0].type;
  const std::string text =
      Spell(call, type.IsIntegral() ? "hive_GenericUDFFormatNumber(bigint($0), $1)"
                                    : "hive_GenericUDFFormatNumber($*)");
  // Java 8 writes NaN as U+FFFD.
  return type.IsFloating()
             ? Spell(call, R"(if(isnan($0) AND $1 IS NOT NULL, '\uFFFD', $a))", {text})
             : text;
}

const FunctionFamily kFormatNumber{
    "Mathematics",
    {{.name = "format_number",
      .usage = "format_number(number, places | pattern)",
      .help = "A number as text, with commas between thousands and so many decimal places, or by a "
              "pattern of Java's DecimalFormat. Halves round to even.",
      .examples = {{"format_number(9876543.215, 2)", "9,876,543.22"},
                   {"format_number(0.256, '0.0%')", "25.6%"}},
      .bind = BindFormatNumber,
      .spark = SpellFormatNumber}}};

}  // namespace
}  // namespace skep
