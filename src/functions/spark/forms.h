#pragma once

// Ways to write a SparkForm.
//
// A pattern is Spark SQL in which
//   $0, $1, ...  is an argument, as often as is needed: SpellForSpark keeps that cheap
//   $!1          is an argument that Spark takes only as a constant
//   $*           is all the arguments
//   $a, $b, ...  is a further piece of SQL given with the pattern
//   $T           is the result's type, and $$ is a dollar sign
//   @name        is Spark's aggregate of that name over all the arguments
//   hive_Class   calls one of Hive 2.3's own classes, which Spark's Thrift server carries
// Text of the user's is never part of a pattern. A lambda's variables begin with an underscore.

#include <initializer_list>

#include "functions/spark/call.h"
#include "functions/spark/dialect.h"

namespace skep {

std::string Spell(const SparkCall& call, std::string_view pattern,
                  std::initializer_list<std::string_view> pieces = {});

// These keep a view of the pattern.
SparkForm Sql(std::string_view pattern);
// Takes a BINARY argument as a STRING.
SparkForm SqlOnText(std::string_view pattern);
// One pattern for each number of arguments, from `least` up.
SparkForm SqlByCount(size_t least, std::vector<std::string_view> patterns);

// Spark's function of the same name, on the same arguments.
std::string SameName(const SparkCall& call);
// The call's name between each of its arguments and the next.
std::string SameOperator(const SparkCall& call);
// For a function of no arguments that holds still through a statement.
std::string AsLiteral(const SparkCall& call);

// `how` completes "`name` ... is not available on Spark".
[[noreturn]] void RefuseOnSpark(const SparkCall& call, std::string_view how);
// An expression that fails the statement, for what only the data can show.
std::string FailOnSpark(std::string_view what);
// Refuses an argument that is not constant.
const Value& SparkConstant(const SparkCall& call, size_t index);
// Spark can neither compare nor sort maps.
void RefuseMaps(const SparkCall& call);

// Hive's conversion between two types that BindCast takes.
std::string SparkCast(const std::string& sql, const Type& from, const Type& to,
                      const SparkCall& call);

// `body`, in which `name` stands for a value that is computed once. Spark interprets a lambda
// instead of compiling it, so this is for values that cost more than that.
std::string SparkLet(std::string_view name, std::string_view value, std::string_view body);

// A struct of the type's field names and these values; NULL for those that are missing.
std::string SparkStruct(const Type& type, std::span<const SparkArgument> values);

// An array in order, with ties as they were. Each key's SQL is what follows an element: ".name".
std::string SparkSorted(std::string_view array, std::span<const SparkSortKey> keys);

// One of Spark's aggregate or window calls, with the DISTINCT, FILTER and OVER of `call`.
std::string SparkAggregate(const SparkCall& call, std::string_view name, std::string_view args);

}  // namespace skep
