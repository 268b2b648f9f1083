#include "functions/operators/operand_types.h"
#include "functions/signature.h"
#include "functions/spark/forms.h"

namespace skep {
namespace {

Binding BindBits(const CallSite& call, size_t count, Kernel kernel) {
  RequireCount(call, count, count);
  for (size_t i = 0; i < count; ++i) {
    if (!call.args[i].type.IsIntegral() && !call.args[i].type.Is(TypeKind::Void))
      RefuseArgument(call, i, "an integer");
  }
  Type type = CommonTypeOfAll(call);
  if (type.Is(TypeKind::Void)) type = TypeKind::TinyInt;
  return {.params = std::vector<Type>(count, type), .result = type, .kernel = std::move(kernel)};
}

template <typename Operation>
Binding BindBitwise(const CallSite& call) {
  return BindBits(call, 2, RowKernel([](Int128 a, Int128 b) { return Operation{}(a, b); }));
}

Binding BindComplement(const CallSite& call) {
  return BindBits(call, 1, RowKernel([](Int128 bits) { return ~bits; }));
}

enum class Shift { Left, Right, RightUnsigned };

// As in Java, only the low five or six bits of the distance count.
template <typename T>
auto Shifter(Shift shift) {
  return [shift](T bits, int32_t distance) -> T {
    distance &= 8 * sizeof(T) - 1;
    const auto plain = static_cast<std::make_unsigned_t<T>>(bits);
    if (shift == Shift::Right) return bits >> distance;
    return static_cast<T>(shift == Shift::Left ? plain << distance : plain >> distance);
  };
}

Binder Shifting(Shift shift) { return Signature(Shifter<int32_t>(shift), Shifter<int64_t>(shift)); }

const FunctionFamily kBitwise{
    "Bits",
    {
        {.name = "&",
         .usage = "a & b",
         .help = "The bits that are set in both integers.",
         .examples = {{"12 & 10", "8"}},
         .bind = BindBitwise<std::bit_and<>>,
         .spark = SameOperator},
        {.name = "|",
         .usage = "a | b",
         .help = "The bits that are set in either integer.",
         .examples = {{"12 | 10", "14"}},
         .bind = BindBitwise<std::bit_or<>>,
         .spark = SameOperator},
        {.name = "^",
         .usage = "a ^ b",
         .help = "The bits that are set in just one of two integers. For a power, use pow.",
         .examples = {{"12 ^ 10", "6"}},
         .bind = BindBitwise<std::bit_xor<>>,
         .spark = SameOperator},
        {.name = "~",
         .usage = "~a",
         .help = "An integer with every bit flipped.",
         .examples = {{"~12", "-13"}},
         .bind = BindComplement,
         .spark = Sql("(~ $0)")},
        {.name = "shiftleft",
         .usage = "shiftleft(bits, distance)",
         .help = "An INT or BIGINT shifted left.",
         .examples = {{"shiftleft(3, 4)", "48"}, {"shiftleft(1, 33)", "2"}},
         .bind = Shifting(Shift::Left),
         .spark = SameName},
        {.name = "shiftright",
         .usage = "shiftright(bits, distance)",
         .help = "An INT or BIGINT shifted right, keeping its sign.",
         .examples = {{"shiftright(-16, 2)", "-4"}},
         .bind = Shifting(Shift::Right),
         .spark = SameName},
        {.name = "shiftrightunsigned",
         .usage = "shiftrightunsigned(bits, distance)",
         .help = "An INT or BIGINT shifted right, with zeros coming in.",
         .examples = {{"shiftrightunsigned(-16, 28)", "15"}},
         .bind = Shifting(Shift::RightUnsigned),
         .spark = SameName},
    }};

}  // namespace
}  // namespace skep
