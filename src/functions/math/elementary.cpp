#include <cmath>
#include <numbers>

#include "functions/math/arc.h"
#include "functions/operators/arithmetic.h"
#include "functions/signature.h"
#include "functions/spark/forms.h"

namespace skep {
namespace {

using MaybeDouble = std::optional<double>;
using RealFunction = MaybeDouble (*)(double);

// One instantiation serves them all.
Binder OfReal(RealFunction function) { return Signature(function); }

MaybeDouble Logarithm(double x) { return x <= 0 ? std::nullopt : MaybeDouble(std::log(x)); }

MaybeDouble LogarithmToBase(double base, double x) {
  if (base <= 1 || x <= 0) return std::nullopt;
  return std::log(x) / std::log(base);
}

// C makes these cases 1; Java does not.
double Power(double base, double exponent) {
  return std::abs(base) == 1 && !std::isfinite(exponent) ? NAN : std::pow(base, exponent);
}

std::optional<int64_t> Factorial(int32_t n) {
  constexpr int kLargestThatFits = 20;
  if (n < 0 || n > kLargestThatFits) return std::nullopt;
  int64_t product = 1;
  for (; n > 1; --n) product *= n;
  return product;
}

Binding BindAbs(const CallSite& call) {
  RequireCount(call, 1, 1);
  Type type = NumericOperand(call, 0);
  if (type.IsFloating()) return RowBinding([](double x) { return std::abs(x); });
  if (type.kind() < TypeKind::Int) type = TypeKind::Int;
  return {.params = {type}, .result = type, .kernel = RowKernel([](Int128 n) {
                                              return n < 0 ? -n : n;
                                            })};
}

Binding BindSign(const CallSite& call) {
  RequireCount(call, 1, 1);
  const Type type = NumericOperand(call, 0);
  if (!type.Is(TypeKind::Decimal))
    return RowBinding([](double x) { return x == 0 ? 0.0 : x > 0 ? 1.0 : -1.0; });
  return {.params = {type}, .result = TypeKind::Int, .kernel = RowKernel([](Int128 n) {
                                                       return n > 0 ? 1 : n < 0 ? -1 : 0;
                                                     })};
}

// The C library's can miss even an exact root, so one step of Newton's method follows it.
MaybeDouble CubeRoot(double number) {
  if (number == 0 || !std::isfinite(number)) return number;
  const long double root = std::cbrt(number);
  return static_cast<double>(root - (root - number / (root * root)) / 3);
}

const FunctionFamily kElementary{
    "Mathematics",
    {
        {.name = "abs",
         .usage = "abs(number)",
         .help = "A number without its sign.",
         .examples = {{"abs(-4)", "4"}, {"abs('-4')", "4.0"}},
         .bind = BindAbs,
         .spark = SameName},
        {.name = "sign",
         .usage = "sign(number)",
         .help = "-1, 0 or 1: an INT for a decimal, otherwise a DOUBLE.",
         .examples = {{"sign(-8)", "-1.0"}, {"sign(0.25)", "1"}},
         .bind = BindSign,
         .spark = Sql("CAST(CASE WHEN $0 = 0 THEN 0 WHEN $0 > 0 AND NOT isnan($0) THEN 1 WHEN $0 "
                      "IS NOT NULL THEN -1 END AS $T)")},
        {.name = "pow",
         .aliases = {"power"},
         .usage = "pow(base, exponent)",
         .help = "A number raised to a power, as a DOUBLE.",
         .examples = {{"pow(2, 10)", "1024.0"}},
         .bind = Signature(Power),
         .spark = SameName},
        {.name = "sqrt",
         .usage = "sqrt(number)",
         .help = "The square root; NULL for a negative number.",
         .examples = {{"sqrt(81)", "9.0"}, {"sqrt(-4)", "NULL"}},
         .bind = OfReal([](double x) { return x < 0 ? std::nullopt : MaybeDouble(std::sqrt(x)); }),
         .spark = Sql("if($0 < 0, NULL, sqrt($0))")},
        {.name = "cbrt",
         .usage = "cbrt(number)",
         .help = "The cube root.",
         .examples = {{"cbrt(-27)", "-3.0"}},
         .bind = OfReal(CubeRoot),
         .spark = SameName},
        {.name = "exp",
         .usage = "exp(number)",
         .help = "e raised to a power.",
         .examples = {{"exp(0)", "1.0"}},
         .bind = OfReal([](double x) { return MaybeDouble(std::exp(x)); }),
         .spark = Sql("hive_UDFExp($0)")},
        {.name = "ln",
         .usage = "ln(number)",
         .help = "The natural logarithm; NULL unless the number is positive.",
         .examples = {{"ln(e())", "1.0"}, {"ln(0)", "NULL"}},
         .bind = OfReal(Logarithm),
         .spark = Sql("hive_UDFLn($0)")},
        {.name = "log",
         .usage = "log([base, ]number)",
         .help = "The logarithm, natural unless a base is given. NULL unless the number is "
                 "positive and the base is over 1.",
         .examples = {{"log(4, 64)", "3.0"}, {"log(1)", "0.0"}},
         .bind = Signature(Logarithm, LogarithmToBase),
         .spark = Sql("hive_UDFLog($*)")},
        {.name = "log2",
         .usage = "log2(number)",
         .help = "The logarithm to base 2; NULL unless the number is positive.",
         .examples = {{"log2(32)", "5.0"}},
         .bind = OfReal([](double x) { return LogarithmToBase(2, x); }),
         .spark = Sql("hive_UDFLog2($0)")},
        {.name = "log10",
         .usage = "log10(number)",
         .help = "The logarithm to base 10; NULL unless the number is positive.",
         .examples = {{"log10(100)", "2.0"}},
         .bind =
             OfReal([](double x) { return x <= 0 ? std::nullopt : MaybeDouble(std::log10(x)); }),
         .spark = Sql("hive_UDFLog10($0)")},
        {.name = "sin",
         .usage = "sin(radians)",
         .help = "The sine.",
         .examples = {{"sin(pi() / 2)", "1.0"}},
         .bind = OfReal([](double x) { return MaybeDouble(std::sin(x)); }),
         .spark = SameName},
        {.name = "cos",
         .usage = "cos(radians)",
         .help = "The cosine.",
         .examples = {{"cos(pi())", "-1.0"}},
         .bind = OfReal([](double x) { return MaybeDouble(std::cos(x)); }),
         .spark = SameName},
        {.name = "tan",
         .usage = "tan(radians)",
         .help = "The tangent.",
         .examples = {{"round(tan(pi() / 4), 6)", "1.0"}},
         .bind = OfReal([](double x) { return MaybeDouble(std::tan(x)); }),
         .spark = SameName},
        {.name = "asin",
         .usage = "asin(number)",
         .help = "The arc sine, in radians; NULL outside -1 to 1.",
         .examples = {{"asin(1)", "1.5707963267948966"}},
         .bind = OfReal(
             [](double x) { return std::abs(x) > 1 ? std::nullopt : MaybeDouble(ArcSine(x)); }),
         .spark = Sql("if(abs($0) > 1 AND NOT isnan($0), NULL, asin($0))")},
        {.name = "acos",
         .usage = "acos(number)",
         .help = "The arc cosine, in radians; NULL outside -1 to 1.",
         .examples = {{"acos(-1)", "3.141592653589793"}, {"acos(3)", "NULL"}},
         .bind = OfReal(
             [](double x) { return std::abs(x) > 1 ? std::nullopt : MaybeDouble(ArcCosine(x)); }),
         .spark = Sql("if(abs($0) > 1 AND NOT isnan($0), NULL, acos($0))")},
        {.name = "atan",
         .usage = "atan(number)",
         .help = "The arc tangent, in radians.",
         .examples = {{"atan(1) * 4", "3.141592653589793"}},
         .bind = OfReal([](double x) { return MaybeDouble(std::atan(x)); }),
         .spark = SameName},
        {.name = "degrees",
         .usage = "degrees(radians)",
         .help = "An angle in degrees.",
         .examples = {{"degrees(pi())", "180.0"}},
         .bind = OfReal([](double x) { return MaybeDouble(x * 180 / std::numbers::pi); }),
         .spark = Sql("($0 * 180 / pi())")},
        {.name = "radians",
         .usage = "radians(degrees)",
         .help = "An angle in radians.",
         .examples = {{"radians(180)", "3.141592653589793"}},
         .bind = OfReal([](double x) { return MaybeDouble(x / 180 * std::numbers::pi); }),
         .spark = Sql("($0 / 180 * pi())")},
        {.name = "factorial",
         .usage = "factorial(n)",
         .help = "The product of 1 to n, as a BIGINT; NULL outside 0 to 20.",
         .examples = {{"factorial(6)", "720"}, {"factorial(21)", "NULL"}},
         .bind = Signature(Factorial),
         .spark = SameName},
        {.name = "e",
         .usage = "e()",
         .help = "The base of natural logarithms.",
         .examples = {{"e()", "2.718281828459045"}},
         .bind = Signature([] { return std::numbers::e; }),
         .spark = SameName},
        {.name = "pi",
         .usage = "pi()",
         .help = "The ratio of a circle's circumference to its diameter.",
         .examples = {{"pi()", "3.141592653589793"}},
         .bind = Signature([] { return std::numbers::pi; }),
         .spark = SameName},
    }};

}  // namespace
}  // namespace skep
