// Functions that give a part of a string. A result that is a StringRef borrows the argument's
// bytes.

#include <algorithm>

#include "functions/parameters.h"
#include "functions/spark/forms.h"
#include "functions/strings/utf16.h"
#include "types/utf8.h"

namespace skep {
namespace {

using parameter::kInt;
using parameter::kPrinted;

template <typename View>
View SliceUnits(View units, int64_t start, int64_t length) {
  if (length <= 0 || std::abs(start) > std::ssize(units)) return {};
  return units.substr(start > 0 ? start - 1 : start < 0 ? units.size() + start : 0, length);
}

class Substring {
 public:
  void operator()(const Batch& args, Column& out) {
    const ColumnView texts = args.columns[0];
    const ColumnView starts = args.columns[1];
    const ColumnView lengths = args.columns[2];
    const bool binary = out.type().Is(TypeKind::Binary);
    for (size_t row = 0; row < args.rows; ++row) {
      if (texts[row].IsNull() || starts[row].IsNull() || lengths[row].IsNull()) {
        out.SetNull(row);
        continue;
      }
      const std::string_view text = texts[row].Bytes();
      const int64_t start = starts[row].As<int32_t>();
      const int64_t length = lengths[row].As<int32_t>();
      // Nothing after the slice can move it, unless it is counted from the end.
      const std::string_view relevant =
          start < 0 || length < 0 ? text : text.substr(0, start + length);
      if (binary || utf8::IsAscii(relevant)) {
        out.BorrowBytes(row, SliceUnits(text, start, length));
      } else if (HasSurrogatePairs(text)) {
        ToUtf16(text, units_);
        FromUtf16(SliceUnits<std::u16string_view>(units_, start, length), slice_);
        out.SetBytes(row, slice_);
      } else {
        out.BorrowBytes(row, SliceCharacters(text, start, length));
      }
    }
  }

 private:
  static std::string_view SliceCharacters(std::string_view text, int64_t start, int64_t length) {
    const int64_t skipped = start < 0 ? static_cast<int64_t>(utf8::Length(text)) + start
                                      : std::max<int64_t>(start - 1, 0);
    if (length <= 0 || skipped < 0) return {};
    return utf8::Prefix(text.substr(utf8::Prefix(text, skipped).size()), length);
  }

  std::u16string units_;
  std::string slice_;
};

Binding BindSubstring(const CallSite& call) {
  Kernel kernel = WithDefaults(call, 3, {{TypeKind::Int, Value::Integer(INT32_MAX)}}, Substring());
  const bool binary = call.args[0].type.Is(TypeKind::Binary);
  return BindKernel(call, {kPrinted, kInt}, binary ? TypeKind::Binary : TypeKind::String,
                    std::move(kernel));
}

// Occurrences may overlap. Counting from the right, Hive drops only the delimiter's first
// character.
std::optional<StringRef> SubstringIndex(std::string_view text,
                                        std::optional<std::string_view> given_delimiter,
                                        std::optional<int32_t> given_count) {
  if (text.empty() || given_delimiter == "") return StringRef("");
  if (!given_delimiter || !given_count) return std::nullopt;
  const std::string_view delimiter = *given_delimiter;
  const int32_t count = *given_count;
  if (count == 0) return StringRef("");
  size_t at = count > 0 ? text.find(delimiter) : text.rfind(delimiter);
  for (int64_t left = std::abs(int64_t{count}) - 1; left > 0 && at != std::string_view::npos;
       --left) {
    at = count > 0 ? text.find(delimiter, at + 1)
         : at > 0  ? text.rfind(delimiter, at - 1)
                   : std::string_view::npos;
  }
  if (at == std::string_view::npos) return StringRef(text);
  return StringRef(count > 0 ? text.substr(0, at) : text.substr(utf8::Next(text, at)));
}

template <bool kLeft, bool kRight>
StringRef TrimSpaces(std::string_view text) {
  while (kLeft && text.starts_with(' ')) text.remove_prefix(1);
  while (kRight && text.ends_with(' ')) text.remove_suffix(1);
  return StringRef(text);
}

StringRef TrimCharacters(std::string_view text, std::string_view unwanted, bool left, bool right) {
  const auto is_unwanted = [&](std::string_view character) {
    return unwanted.find(character) != std::string_view::npos;
  };
  while (left && !text.empty() && is_unwanted(text.substr(0, utf8::Next(text, 0)))) {
    text.remove_prefix(utf8::Next(text, 0));
  }
  while (right && !text.empty()) {
    size_t last = text.size() - 1;
    while (last > 0 && utf8::IsContinuation(text[last])) --last;
    if (!is_unwanted(text.substr(last))) break;
    text = text.substr(0, last);
  }
  return StringRef(text);
}

template <bool kLeft, bool kRight>
Binding BindTrim(const CallSite& call) {
  RequireCount(call, 1, 2);
  return BindKernel(
      call, {kPrinted}, TypeKind::String,
      call.args.size() == 1
          ? RowKernel([](std::string_view text) { return TrimSpaces<kLeft, kRight>(text); })
          : RowKernel([](std::string_view text, std::string_view unwanted) {
              return TrimCharacters(text, unwanted, kLeft, kRight);
            }));
}

void Elt(const Batch& args, Column& out) {
  for (size_t row = 0; row < args.rows; ++row) {
    const Cell number = args.columns[0][row];
    const int32_t index = number.IsNull() ? 0 : number.As<int32_t>();
    if (index < 1 || index >= std::ssize(args.columns) || args.columns[index][row].IsNull()) {
      out.SetNull(row);
    } else {
      out.BorrowBytes(row, args.columns[index][row].Bytes());
    }
  }
}

Binding BindElt(const CallSite& call) {
  RequireCount(call, 2, kAnyCount);
  return BindKernel(call, {parameter::kAnyAsInt, kPrinted}, TypeKind::String, Elt);
}

// Spark's differs on emoji, and on a start before the text's.
std::string SpellSubstring(const SparkCall& call) {
  return Spell(call,
               "if(length($0) = octet_length($0) AND ($1 >= 0 OR $1 >= -octet_length($0)), "
               "substr($*), hive_UDFSubstr($*))");
}

const FunctionFamily kSlicing(
    "Strings",
    {
        {.name = "substr",
         .aliases = {"substring"},
         .usage = "substr(text, start[, length])",
         .help = "The characters from start, which counts from 1, or from the end if it is "
                 "negative. Of a BINARY, the bytes. As in Java, an emoji counts as two.",
         .examples = {{"substr('honeycomb', 6)", "comb"},
                      {"substr('数据仓库', -2, 1)", "仓"},
                      {"substr('honeycomb', 0, 5)", "honey"}},
         .bind = BindSubstring,
         .spark = SpellSubstring},
        {.name = "substring_index",
         .usage = "substring_index(text, delimiter, count)",
         .help = "What comes before the count-th delimiter; if count is negative, what comes after "
                 "it, counting from the right.",
         .examples = {{"substring_index('10.2.3.4', '.', 2)", "10.2"},
                      {"substring_index('a/b/c.txt', '/', -1)", "c.txt"}},
         .bind = Taking({kPrinted, kPrinted, kInt}, TypeKind::String, RowKernel(SubstringIndex)),
         .spark = SqlOnText("hive_GenericUDFSubstringIndex($*)")},
        {.name = "trim",
         .usage = "trim(text[, characters])",
         .help = "The text without spaces, or without the given characters, at either end. Tabs "
                 "are not spaces.",
         .examples = {{"concat('[', trim('  wax '), ']')", "[wax]"},
                      {"trim('--wax-+', '+-')", "wax"}},
         .bind = BindTrim<true, true>,
         .spark = SqlByCount(1, {"trim($0)", "trim(BOTH $1 FROM $0)"})},
        {.name = "ltrim",
         .usage = "ltrim(text[, characters])",
         .help = "Like trim, at the start only.",
         .examples = {{"concat('[', ltrim('  wax '), ']')", "[wax ]"}},
         .bind = BindTrim<true, false>,
         .spark = SqlByCount(1, {"ltrim($0)", "trim(LEADING $1 FROM $0)"})},
        {.name = "rtrim",
         .usage = "rtrim(text[, characters])",
         .help = "Like trim, at the end only.",
         .examples = {{"concat('[', rtrim('  wax '), ']')", "[  wax]"}},
         .bind = BindTrim<false, true>,
         .spark = SqlByCount(1, {"rtrim($0)", "trim(TRAILING $1 FROM $0)"})},
        {.name = "elt",
         .usage = "elt(n, text, ...)",
         .help = "The n-th of the texts, counting from 1; NULL if there is none.",
         .examples = {{"elt(2, 'egg', 'larva', 'pupa')", "larva"}, {"elt(4, 'egg')", "NULL"}},
         .bind = BindElt,
         .spark = SqlOnText("elt($*)")},
    });

}  // namespace
}  // namespace skep
