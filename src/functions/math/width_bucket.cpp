#include <cmath>

#include "functions/operators/arithmetic.h"
#include "functions/operators/operand_types.h"
#include "functions/signature.h"
#include "functions/spark/forms.h"
#include "types/coercion.h"
#include "types/number_text.h"

namespace skep {
namespace {

template <typename T>
int32_t WidthBucket(T value, T from, T to, int32_t buckets) {
  if (buckets <= 0) throw Error(ErrorCode::Execution, "`width_bucket` needs at least one bucket");
  if (from == to) throw Error(ErrorCode::Execution, "the two ends of `width_bucket` must differ");
  if (from > to) value = -value, from = -from, to = -to;
  if (value < from) return 0;
  const T index = value >= to ? buckets : buckets * (value - from) / (to - from);
  return SaturatingCast<int32_t>(static_cast<double>(index) + 1);
}

Binding BindWidthBucket(const CallSite& call) {
  // With more, the product with a count of buckets might not fit in 128 bits.
  constexpr int kMostExactDigits = 28;
  constexpr size_t kNumbers[] = {0, 1, 2};
  RequireCount(call, 4, 4);
  for (size_t i = 0; i < call.args.size(); ++i) NumericOperand(call, i);
  const Type type = CommonTypeOf(call, kNumbers);
  if (!type.IsNumeric() || type.IsFloating() || type.precision() > kMostExactDigits) {
    return RowBinding(WidthBucket<double>);
  }
  return {.params = {type, type, type, TypeKind::Int},
          .result = TypeKind::Int,
          .kernel = RowKernel(WidthBucket<Int128>)};
}

std::string SpellWidthBucket(const SparkCall& call) {
  constexpr int kMostDigits = 26;  // So that Spark rounds no product.
  const Type& type = call.args[0].type;
  if (type.IsFloating() || type.precision() > kMostDigits)
    RefuseOnSpark(call, "of a " + type.ToString());
  return Spell(call,
               "CASE WHEN $0 IS NULL OR $1 IS NULL OR $2 IS NULL OR $3 IS NULL THEN NULL "
               "WHEN $3 <= 0 OR $1 = $2 THEN "
               "raise_error('`width_bucket` needs at least one bucket, and two ends that differ') "
               "WHEN if($1 < $2, $0 < $1, $0 > $1) THEN 0 "
               "WHEN if($1 < $2, $0 >= $2, $0 <= $2) THEN int($3 + 1D) "
               "ELSE int($3 * ($0 - CAST($1 AS $a)) DIV ($2 - CAST($1 AS $a))) + 1 END",
               {DecimalHolding(type).ToString()});
}

const FunctionFamily kWidthBucket{
    "Mathematics",
    {{.name = "width_bucket",
      .usage = "width_bucket(value, from, to, buckets)",
      .help = "Which of some equally wide buckets a value falls in, counting from 1. 0 if it lies "
              "before the first, and buckets + 1 if it lies at or past the end of the last.",
      .examples = {{"width_bucket(37, 0, 100, 10)", "4"}, {"width_bucket(100, 0, 100, 10)", "11"}},
      .bind = BindWidthBucket,
      .spark = SpellWidthBucket}}};

}  // namespace
}  // namespace skep
