#pragma once

#include "functions/function.h"

namespace skep {

// STRUCT<c0, c1, ...> of strings, a field for each argument after the first.
Type TupleType(const CallSite& call);

// A table function that gives one row of TupleType for each input. Its kernel fills the STRUCT.
Binding BindTupleRows(const CallSite& call, Kernel kernel);

// The TupleType in Spark SQL. `member` spells one field from the argument that names it.
std::string SparkTuple(const SparkCall& call,
                       const std::function<std::string(size_t index)>& member);

}  // namespace skep
