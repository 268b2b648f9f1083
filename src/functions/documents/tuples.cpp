#include "functions/documents/tuples.h"

#include "base/format.h"
#include "functions/collections/gather.h"
#include "functions/parameters.h"
#include "functions/spark/forms.h"

namespace skep {

Type TupleType(const CallSite& call) {
  RequireCount(call, 2, kAnyCount);
  std::vector<Field> fields;
  for (size_t i = 1; i < call.args.size(); ++i)
    fields.push_back({Format("c{}", i - 1), TypeKind::String});
  return Type::Struct(std::move(fields));
}

Binding BindTupleRows(const CallSite& call, Kernel kernel) {
  return BindKernel(call, {parameter::kText}, Type::Array(TupleType(call)),
                    [kernel = std::move(kernel)](const Batch& args, Column& out) {
                      SetEqualLists(out, 1);
                      kernel(args, out.Child(0));
                    });
}

std::string SparkTuple(const SparkCall& call,
                       const std::function<std::string(size_t index)>& member) {
  std::vector<SparkArgument> values;
  for (size_t i = 1; i < call.args.size(); ++i) values.push_back({member(i)});
  return SparkStruct(call.result.Is(TypeKind::Array) ? call.result.element() : call.result, values);
}

}  // namespace skep
