#pragma once

#include "functions/function.h"

namespace skep {

// trunc(number[, places]), the form of trunc whose first argument is numeric.
Binding BindNumericTrunc(const CallSite& call);
std::string SpellNumericTrunc(const SparkCall& call);

}  // namespace skep
