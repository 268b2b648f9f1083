#include <algorithm>

#include "base/format.h"
#include "functions/operators/arithmetic.h"
#include "functions/row_kernel.h"
#include "functions/spark/forms.h"
#include "types/coercion.h"
#include "types/decimal.h"

namespace skep {
namespace {

constexpr int kLeastKeptScale = 6;

// The digits on each side of the point.
struct Size {
  int whole;
  int scale;

  bool Fits() const { return whole + scale <= Type::kMaxPrecision; }
};

Size SizeOf(const Type& type) { return {type.precision() - type.scale(), type.scale()}; }

// A constant counts for the digits that it has, whatever its type.
Size SizeOf(const Argument& argument) {
  const bool is_known = argument.constant != nullptr && !argument.constant->IsNull();
  const Type type =
      is_known ? TypeOfDecimal(Normalized({argument.constant->integer(), argument.type.scale()}))
               : DecimalHolding(argument.type);
  return SizeOf(type);
}

Size IdealSize(Operator op, Size a, Size b) {
  const int scale = std::max(a.scale, b.scale);
  switch (op) {
    case Operator::Multiply:
      return {a.whole + b.whole + 1, a.scale + b.scale};
    case Operator::Divide:
      return {a.whole + b.scale, std::max(kLeastKeptScale, a.scale + b.whole + b.scale + 1)};
    case Operator::Remainder:
      return {std::min(a.whole, b.whole), scale};
    case Operator::PositiveRemainder:
      return {std::min(std::max(a.whole, b.whole), Type::kMaxPrecision - scale), scale};
    default:
      return {std::max(a.whole, b.whole) + 1, scale};
  }
}

// Past 38 digits the fraction gives way, but only down to six digits.
Type TypeFor(Size size) {
  if (size.Fits()) return Type::Decimal(std::max(size.whole + size.scale, 1), size.scale);
  return Type::Decimal(Type::kMaxPrecision, std::max(Type::kMaxPrecision - size.whole,
                                                     std::min(size.scale, kLeastKeptScale)));
}

using Operation = std::optional<Int128> (*)(Decimal, Decimal, const Type&);

std::optional<Int128> Subtract(Decimal a, Decimal b, const Type& type) {
  return AddDecimals(a, {-b.unscaled, b.scale}, type);
}

std::optional<Int128> PositiveRemainder(Decimal a, Decimal b, const Type& type) {
  const std::optional<Int128> remainder = DecimalRemainder(a, b, type);
  if (!remainder || *remainder == 0 || (*remainder < 0) == (b.unscaled < 0)) return remainder;
  return AddDecimals({*remainder, type.scale()}, b, type);
}

// When the result can neither overflow nor need rounding, plain integer arithmetic does.
Kernel ExactKernel(Operator op, int scale_a, int scale_b, int scale) {
  if (op == Operator::Multiply && scale == scale_a + scale_b) {
    return RowKernel([](Int128 a, Int128 b) { return a * b; });
  }
  if ((op != Operator::Add && op != Operator::Subtract) || scale != std::max(scale_a, scale_b))
    return {};
  const Int128 unit_a = kPowersOfTen[scale - scale_a];
  const Int128 unit_b = kPowersOfTen[scale - scale_b] * (op == Operator::Add ? 1 : -1);
  return RowKernel([unit_a, unit_b](Int128 a, Int128 b) { return a * unit_a + b * unit_b; });
}

// In the type that Hive takes it to have. From those, Spark works out the same result type.
SparkArgument SparkOperand(const SparkArgument& operand) {
  const Type type = TypeFor(SizeOf(Argument{operand.type, operand.constant}));
  if (type == operand.type) return operand;
  return {Format("CAST({} AS {})", operand.sql, type.ToString()), type};
}

// Hive gives NULL for a product that needs over 38 digits, where Spark would round it.
std::string SpellLongProduct(const SparkCall& call) {
  const int whole = Type::kMaxPrecision - call.args[0].type.scale() - call.args[1].type.scale();
  const auto digits = [&](const SparkArgument& factor) {
    return Format("length(translate({}, '-.', ''))",
                  SparkCast(factor.sql, factor.type, TypeKind::String, call));
  };
  return Spell(call, "if($a AND $b + $c > 38 AND $0 * $1 IS NOT NULL, $d, CAST($0 * $1 AS $T))",
               {whole > 0 ? Spell(call, "abs($0 * $1) >= 1e$aBD", {std::to_string(whole)}) : "true",
                digits(call.args[0]), digits(call.args[1]),
                FailOnSpark("a product of decimals that have over 38 digits between them")});
}

}  // namespace

std::string SpellDecimalArithmetic(Operator op, const SparkCall& call) {
  SparkCall sized = call;
  for (SparkArgument& operand : sized.args) operand = SparkOperand(operand);
  if (op == Operator::PositiveRemainder) {
    return Spell(sized, "CAST(if(sign($0 % $1) * sign($1) < 0, $0 % $1 + $1, $0 % $1) AS $T)");
  }
  const int digits = sized.args[0].type.precision() + sized.args[1].type.precision();
  if (op == Operator::Multiply && digits > Type::kMaxPrecision) return SpellLongProduct(sized);
  return Spell(sized, "CAST($a AS $T)", {SameOperator(sized)});
}

Type TypeOfShare(const Type& total) {
  return TypeFor(
      IdealSize(Operator::Divide, SizeOf(total), SizeOf(DecimalHolding(TypeKind::BigInt))));
}

Binding BindDecimalArithmetic(Operator op, const CallSite& call) {
  const Type& left = call.args[0].type;
  const Type& right = call.args[1].type;
  const Size size = IdealSize(op, SizeOf(call.args[0]), SizeOf(call.args[1]));
  Binding binding{.params = {left, right}, .result = TypeFor(size)};
  if (size.Fits()) binding.kernel = ExactKernel(op, left.scale(), right.scale(), size.scale);
  if (binding.kernel) return binding;

  constexpr Operation kByOperator[] = {AddDecimals,    Subtract,         MultiplyDecimals,
                                       DivideDecimals, DecimalRemainder, PositiveRemainder};
  binding.kernel =
      RowKernel([operation = kByOperator[static_cast<size_t>(op)], type = binding.result,
                 scale_a = left.scale(), scale_b = right.scale()](Int128 a, Int128 b) {
        return operation({a, scale_a}, {b, scale_b}, type);
      });
  return binding;
}

}  // namespace skep
