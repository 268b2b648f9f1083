#pragma once

#include <optional>

#include "functions/function.h"

namespace skep {

enum class Operator : uint8_t { Add, Subtract, Multiply, Divide, Remainder, PositiveRemainder };

// For two integers or decimals, with a DECIMAL result.
Binding BindDecimalArithmetic(Operator op, const CallSite& call);

// The type of a DECIMAL column divided by a BIGINT one.
Type TypeOfShare(const Type& total);

// Add or Subtract on dates, timestamps and intervals; none if the operands are not such a pair.
std::optional<Binding> BindTimeArithmetic(Operator op, const CallSite& call);

// The numeric type as which an argument takes part in arithmetic: a string or a bare NULL is a
// DOUBLE. Throws for anything else that is not a number.
Type NumericOperand(const CallSite& call, size_t index);

std::string SpellDecimalArithmetic(Operator op, const SparkCall& call);
std::string SpellTimeDifference(const SparkCall& call);

}  // namespace skep
