#include <algorithm>
#include <charconv>

#include "functions/signature.h"
#include "functions/spark/forms.h"

namespace skep {
namespace {

using MaybeText = std::optional<std::string_view>;

constexpr int kLargestBase = 36;

void AppendInBase(uint64_t number, int base, std::string& out) {
  char digits[64];
  char* end = std::to_chars(digits, std::end(digits), number, base).ptr;
  if (base > 10) {
    for (char& digit : std::span(digits, end))
      digit = digit >= 'a' ? static_cast<char>(digit - 'a' + 'A') : digit;
  }
  out.append(digits, static_cast<size_t>(end - digits));
}

auto InBase(int base) {
  return [base, text = std::string()](int64_t number) mutable -> std::string_view {
    text.clear();
    AppendInBase(number, base, text);
    return text;
  };
}

// Reads up to the first bad digit, and sticks at 2^64 - 1. Hive looks for that overflow with a
// signed comparison, so a number that has reached 2^63 wraps instead.
uint64_t ReadInBase(std::string_view digits, int base) {
  uint64_t number = 0;
  for (const char& letter : digits) {
    uint64_t digit = 0;
    if (std::from_chars(&letter, &letter + 1, digit, base).ec != std::errc()) break;
    const UInt128 next = UInt128{number} * base + digit;
    if (next > UINT64_MAX && number <= INT64_MAX) return UINT64_MAX;
    number = static_cast<uint64_t>(next);
  }
  return number;
}

struct ConvertBase {
  std::string text;

  MaybeText operator()(std::string_view digits, int32_t from, int32_t to) {
    const auto is_base = [](int64_t base) { return base >= 2 && base <= kLargestBase; };
    if (digits.empty() || !is_base(from) || !is_base(std::abs(int64_t{to}))) return std::nullopt;
    const bool minus = digits.starts_with('-');
    if (minus) digits.remove_prefix(1);
    uint64_t number = ReadInBase(digits, from);
    const bool top_bit = number > INT64_MAX;
    if (to > 0 && minus) number = top_bit ? UINT64_MAX : -number;
    if (to < 0 && top_bit) number = -number;
    text = to < 0 && (minus || top_bit) ? "-" : "";
    AppendInBase(number, std::abs(to), text);
    return text;
  }
};

Binding BindHex(const CallSite& call) {
  const Binding of_text =
      RowBinding([text = std::string()](std::string_view bytes) mutable -> std::string_view {
        constexpr std::string_view kDigits = "0123456789ABCDEF";
        text.clear();
        for (const unsigned char byte : bytes) text += {kDigits[byte >> 4], kDigits[byte & 15]};
        return text;
      });
  const Binding overloads[] = {
      RowBinding(InBase(16)),
      of_text,
      {.params = {TypeKind::Binary}, .result = TypeKind::String, .kernel = of_text.kernel}};
  return ChooseOverload(call, overloads);
}

Binding BindUnhex(const CallSite& call) {
  Binding binding =
      Signature([bytes = std::string()](std::string_view digits) mutable -> MaybeText {
        bytes.clear();
        while (!digits.empty()) {
          const char* end = digits.data() + 2 - digits.size() % 2;
          // Java reads each pair as a number, which may have a sign.
          const bool has_plus = digits.starts_with('+') && digits.size() % 2 == 0;
          int byte = 0;
          if (std::from_chars(digits.data() + (has_plus ? 1 : 0), end, byte, 16).ptr != end)
            return std::nullopt;
          bytes += static_cast<char>(byte);
          digits.remove_prefix(end - digits.data());
        }
        return bytes;
      })(call);
  binding.result = TypeKind::Binary;
  return binding;
}

const FunctionFamily kRadix{
    "Bits",
    {
        {.name = "bin",
         .usage = "bin(integer)",
         .help = "An integer in binary; a negative one as its 64 bits.",
         .examples = {{"bin(22)", "10110"}},
         .bind = Signature(InBase(2)),
         .spark = SameName},
        {.name = "hex",
         .usage = "hex(value)",
         .help =
             "An integer in hexadecimal, or two such digits for each byte of a string or a BINARY.",
         .examples = {{"hex(255)", "FF"}, {"hex('bee')", "626565"}},
         .bind = BindHex,
         .spark = SameName},
        {.name = "unhex",
         .usage = "unhex(digits)",
         .help = "The BINARY that pairs of hexadecimal digits spell; NULL if there is any other "
                 "character.",
         .examples = {{"unhex('626565')", "bee"}, {"unhex('6g')", "NULL"}},
         .bind = BindUnhex,
         .spark = Sql("if(length($0) = octet_length($0), hive_UDFUnhex($0), NULL)")},
        {.name = "conv",
         .usage = "conv(digits, from_base, to_base)",
         .help = "A number of up to 64 bits in another base, from 2 to 36. It is unsigned unless "
                 "to_base is negative.",
         .examples = {{"conv('ff', 16, 10)", "255"},
                      {"conv(-2, 10, 16)", "FFFFFFFFFFFFFFFE"},
                      {"conv(-2, 10, -2)", "-10"}},
         .bind = Signature(ConvertBase{}),
         .spark = Sql("if($0 = '', NULL, hive_UDFConv($*))")},
    }};

}  // namespace
}  // namespace skep
