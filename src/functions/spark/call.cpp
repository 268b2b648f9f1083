#include "functions/spark/call.h"

#include "base/format.h"
#include "functions/spark/dialect.h"

namespace skep {

std::string SpellForSpark(const SparkCall& call) {
  if (!call.function.spark) {
    throw NotOnSpark(Format("the function `{}`", call.function.name), call.span);
  }
  SparkType(call.result, call.span);  // Refuses a type that Spark cannot hold.
  return call.function.spark(call);
}

}  // namespace skep
