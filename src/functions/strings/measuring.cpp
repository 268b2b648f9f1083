#include <algorithm>
#include <numeric>
#include <utility>

#include "base/format.h"
#include "functions/parameters.h"
#include "functions/spark/forms.h"
#include "functions/strings/characters.h"
#include "functions/strings/utf16.h"
#include "types/coercion.h"
#include "types/compare.h"
#include "types/utf8.h"

namespace skep {
namespace {

using parameter::kPrinted;

int32_t ByteCount(std::string_view text) { return static_cast<int32_t>(text.size()); }

int32_t CharacterCount(std::string_view text) {
  return static_cast<int32_t>(utf8::IsAscii(text) ? text.size() : utf8::Length(text));
}

Binding BindLength(const CallSite& call) {
  RequireCount(call, 1, 1);
  const bool binary = call.args[0].type.Is(TypeKind::Binary);
  return BindKernel(call, {kPrinted}, TypeKind::Int,
                    binary ? RowKernel(ByteCount)
                           : RowKernel([](std::string_view text) { return CharacterCount(text); }));
}

int32_t PositionFrom(std::string_view text, std::string_view sought, size_t first_byte) {
  const size_t at = text.find(sought, first_byte);
  return at == std::string_view::npos ? 0 : CharacterCount(text.substr(0, at)) + 1;
}

int32_t Locate(std::string_view sought, std::string_view text, std::optional<int32_t> start) {
  if (start.value_or(0) < 1) return 0;
  if (sought.empty()) return *start - 1 <= ByteCount(text) ? 1 : 0;
  // Hive counts an emoji as two in the start, though as one in the result.
  size_t at = 0;
  for (int32_t skipped = 1; skipped < *start && at < text.size(); at = utf8::Next(text, at)) {
    skipped += HasSurrogatePairs(text.substr(at, 1)) ? 2 : 1;
  }
  return PositionFrom(text, sought, at);
}

Binding BindLocate(const CallSite& call) {
  return BindKernel(call, {kPrinted, kPrinted, parameter::kAnyAsInt}, TypeKind::Int,
                    WithDefaults(call, 3, {{TypeKind::Int, Value::Integer(1)}}, RowKernel(Locate)));
}

int32_t FindInSet(std::string_view item, std::string_view list) {
  for (int32_t position = 1;; ++position) {
    const size_t comma = list.find(',');
    if (list.substr(0, comma) == item) return position;
    if (comma == std::string_view::npos) return 0;
    list.remove_prefix(comma + 1);
  }
}

// Hive compares Java objects here, so values of different types are never equal.
void PositionAmongArguments(const Batch& args, Column& out) {
  for (size_t row = 0; row < args.rows; ++row) {
    const Cell sought = args.columns[0][row];
    const auto found = std::ranges::find_if(args.columns.subspan(1), [&](const ColumnView& column) {
      return !sought.IsNull() && column.type->kind() == sought.type().kind() &&
             CellsEqual(sought, column[row]);
    });
    out.Data<int32_t>()[row] =
        found == args.columns.end() ? 0 : static_cast<int32_t>(found - args.columns.begin());
  }
}

Binding BindField(const CallSite& call) {
  RequireCount(call, 2, kAnyCount);
  Binding binding{.result = TypeKind::Int, .kernel = PositionAmongArguments};
  Type decimal = call.args[0].type;
  for (size_t i = 0; i < call.args.size(); ++i) {
    const Type& type = call.args[i].type;
    if (!type.IsPrimitive()) RefuseArgument(call, i, "a primitive value");
    if (type.Is(TypeKind::Decimal) && decimal.Is(TypeKind::Decimal))
      decimal = *CommonType(decimal, type);
    binding.params.push_back(type);
  }
  for (Type& type : binding.params) {
    if (type.Is(TypeKind::Decimal) && decimal.Is(TypeKind::Decimal)) type = decimal;
  }
  return binding;
}

class EditDistance {
 public:
  int32_t operator()(std::string_view a, std::string_view b) {
    if (a.size() > b.size()) std::swap(a, b);
    if (a.size() <= 64 && utf8::IsAscii(a) && utf8::IsAscii(b)) return OfShortAscii(a, b);
    ToUtf16(a, a_);
    ToUtf16(b, b_);
    costs_.resize(a_.size() + 1);
    std::iota(costs_.begin(), costs_.end(), 0);
    for (const char16_t unit : b_) {
      int32_t diagonal = costs_[0]++;
      for (size_t i = 1; i < costs_.size(); ++i) {
        const int32_t replaced = diagonal + (a_[i - 1] == unit ? 0 : 1);
        diagonal = std::exchange(costs_[i], std::min({replaced, costs_[i] + 1, costs_[i - 1] + 1}));
      }
    }
    return costs_.back();
  }

 private:
  // Myers's method: a column of the table is two words, of where its cost rises and where it falls.
  int32_t OfShortAscii(std::string_view a, std::string_view b) {
    if (a.empty()) return ByteCount(b);
    for (size_t i = 0; i < a.size(); ++i) places_[static_cast<uint8_t>(a[i])] |= uint64_t{1} << i;
    uint64_t rises = ~uint64_t{0};
    uint64_t falls = 0;
    int32_t distance = ByteCount(a);
    for (const char c : b) {
      const uint64_t equal = places_[static_cast<uint8_t>(c)] | falls;
      const uint64_t unchanged = (((equal & rises) + rises) ^ rises) | equal;
      const uint64_t more = falls | ~(unchanged | rises);
      const uint64_t less = rises & unchanged;
      distance += static_cast<int32_t>(more >> (a.size() - 1) & 1) -
                  static_cast<int32_t>(less >> (a.size() - 1) & 1);
      rises = less << 1 | ~(unchanged | more << 1 | 1);
      falls = (more << 1 | 1) & unchanged;
    }
    for (const char c : a) places_[static_cast<uint8_t>(c)] = 0;
    return distance;
  }

  uint64_t places_[128] = {};
  std::u16string a_;
  std::u16string b_;
  std::vector<int32_t> costs_;
};

std::optional<std::string> Soundex(std::string_view text) {
  constexpr std::string_view kCodes = "01230120022455012623010202";
  std::string sound;
  char previous = 0;
  for (size_t at = 0; at < text.size() && sound.size() < 4;) {
    const char32_t c = utf8::Decode(text, at);
    if (!IsLetter(c)) continue;
    if (c >= 0x80) return std::nullopt;
    const char letter = static_cast<char>(c & ~0x20);
    const char code = kCodes[letter - 'A'];
    if (sound.empty()) {
      sound += letter;
    } else if (letter == 'H' || letter == 'W') {
      continue;  // Unlike a vowel, these do not part two letters of one code.
    } else if (code != '0' && code != previous) {
      sound += code;
    }
    previous = code;
  }
  if (!sound.empty()) sound.resize(4, '0');
  return sound;
}

std::string SpellField(const SparkCall& call) {
  std::string cases;
  for (size_t i = 1; i < call.args.size(); ++i) {
    if (call.args[i].type.kind() == call.args[0].type.kind())
      cases += Format("WHEN {} = {} THEN {} ", call.args[0].sql, call.args[i].sql, i);
  }
  return cases.empty() ? "0" : Format("CASE {}ELSE 0 END", cases);
}

const FunctionFamily kMeasuring(
    "Strings",
    {
        {.name = "length",
         .usage = "length(text)",
         .help = "The number of characters in a string, or of bytes in a BINARY.",
         .examples = {{"length('蜂巢 1')", "4"}, {"length(binary('蜂'))", "3"}},
         .bind = BindLength,
         .spark = SameName},
        {.name = "character_length",
         .aliases = {"char_length"},
         .usage = "character_length(text)",
         .help = "The number of characters, even of a BINARY.",
         .examples = {{"character_length(binary('蜂'))", "1"}},
         .bind = Taking({kPrinted}, TypeKind::Int, RowKernel(CharacterCount)),
         .spark = SqlOnText("length($0)")},
        {.name = "octet_length",
         .usage = "octet_length(text)",
         .help = "The number of bytes, in UTF-8.",
         .examples = {{"octet_length('蜂巢 1')", "8"}},
         .bind = Taking({kPrinted}, TypeKind::Int, RowKernel(ByteCount)),
         .spark = SameName},
        {.name = "instr",
         .usage = "instr(text, sought)",
         .help = "Where sought first appears in the text, counting from 1; 0 if it does not.",
         .examples = {{"instr('北京市海淀区', '海淀')", "4"}, {"instr('wax', 'z')", "0"}},
         .bind = Taking({kPrinted, kPrinted}, TypeKind::Int,
                        RowKernel([](std::string_view text, std::string_view sought) {
                          return PositionFrom(text, sought, 0);
                        })),
         .spark = SqlOnText("instr($*)")},
        {.name = "locate",
         .usage = "locate(sought, text[, start])",
         .help =
             "Like instr, with the arguments the other way round, looking from position start on.",
         .examples = {{"locate('a', 'banana', 3)", "4"}},
         .bind = BindLocate,
         .spark = SqlByCount(2, {"instr($1, $0)", "hive_GenericUDFLocate($*)"})},
        {.name = "find_in_set",
         .usage = "find_in_set(item, list)",
         .help =
             "Which entry of a comma-separated list is the item, counting from 1; 0 if none is.",
         .examples = {{"find_in_set('tue', 'mon,tue,wed')", "2"},
                      {"find_in_set('tu', 'mon,tue')", "0"}},
         .bind = Taking({kPrinted, kPrinted}, TypeKind::Int, RowKernel(FindInSet)),
         .spark = SqlOnText("find_in_set($*)")},
        {.name = "field",
         .usage = "field(value, candidate, ...)",
         .help = "Which candidate first equals the value, counting from 1; 0 if none does. Values "
                 "of different types are never equal.",
         .examples = {{"field('pupa', 'egg', 'larva', 'pupa')", "3"}, {"field(1, '1')", "0"}},
         .bind = BindField,
         .spark = SpellField},
        {.name = "levenshtein",
         .usage = "levenshtein(a, b)",
         .help =
             "The fewest insertions, deletions and replacements of a character that turn a into b.",
         .examples = {{"levenshtein('swarm', 'warn')", "2"}, {"levenshtein('蜜蜂', '黄蜂')", "1"}},
         .bind = Costly(Taking({parameter::kText, parameter::kText}, TypeKind::Int,
                               RowKernel(EditDistance()))),
         .spark = Sql("hive_GenericUDFLevenshtein($*)")},
        {.name = "soundex",
         .usage = "soundex(name)",
         .help = "The American Soundex code of a name; NULL if it has letters beyond A to Z.",
         .examples = {{"soundex('Langstroth')", "L523"}},
         .bind = Costly(Taking({parameter::kText}, TypeKind::String, RowKernel(Soundex))),
         .spark = Sql("hive_GenericUDFSoundex($0)")},
    });

}  // namespace
}  // namespace skep
