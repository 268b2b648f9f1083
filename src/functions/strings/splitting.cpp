#include <algorithm>
#include <unordered_map>
#include <utility>

#include "functions/compiled_argument.h"
#include "functions/parameters.h"
#include "functions/spark/forms.h"
#include "types/java_regex.h"

namespace skep {
namespace {

using parameter::kPrinted;

// Gives `take` each piece of Java's String.split(regex, limit), empty ones included.
template <typename Take>
void ForEachPiece(JavaRegex& regex, std::string_view text, size_t limit, Take take) {
  size_t start = 0;
  if (const std::optional<char> separator = regex.single_byte()) {
    for (size_t at = 0; limit > 1 && (at = text.find(*separator, start)) != std::string_view::npos;
         --limit) {
      take(std::string_view(text.data() + start, at - start));
      start = at + 1;
    }
  } else {
    for (bool found = regex.Find(text); found && limit > 1; found = regex.FindNext()) {
      if (regex.match_end() == 0) continue;  // An empty match at the very start makes no piece.
      take(text.substr(start, regex.match_begin() - start));
      start = regex.match_end();
      --limit;
    }
  }
  take(text.substr(start));
}

struct SplitText {
  void operator()(const Batch& args, Column& out) {
    const ColumnView texts = args.columns[0];
    const ColumnView patterns = args.columns[1];
    Column& pieces = out.Child(0);
    size_t count = 0;
    for (size_t row = 0; row < args.rows; ++row) {
      if (texts[row].IsNull() || patterns[row].IsNull()) {
        out.SetNull(row);
        continue;
      }
      const size_t first = count;
      ForEachPiece(regexes.Get(patterns[row].Bytes()), texts[row].Bytes(), SIZE_MAX,
                   [&](std::string_view piece) {
                     if (count == pieces.size()) pieces.Resize(2 * count + args.rows);
                     pieces.BorrowBytes(count++, piece);
                   });
      out.Data<ListEntry>()[row] = {first, count - first};
    }
    pieces.Resize(count);
  }

  CompiledArgument<JavaRegex> regexes;
};

class TextToMap {
 public:
  void operator()(const Batch& args, Column& out) {
    for (size_t row = 0; row < args.rows; ++row) {
      const auto pattern = [&](size_t index, std::string_view otherwise) {
        const bool given = index < args.columns.size() && !args.columns[index][row].IsNull();
        return given ? args.columns[index][row].Bytes() : otherwise;
      };
      entries_.clear();
      if (const Cell text = args.columns[0][row]; !text.IsNull()) {
        Read(text.Bytes(), between_entries_.Get(pattern(1, ",")),
             within_entry_.Get(pattern(2, ":")));
      }
      size_t next = out.SetList(row, entries_.size());
      Column& values = out.Child(0).Child(1);
      for (const auto& [key, value] : entries_) {
        out.Child(0).Child(0).BorrowBytes(next, key);
        value ? values.BorrowBytes(next, *value) : values.SetNull(next);
        ++next;
      }
    }
  }

 private:
  struct Entry {
    std::string_view key;
    std::optional<std::string_view> value;
  };

  void Read(std::string_view text, JavaRegex& between, JavaRegex& within) {
    pairs_.clear();
    ForEachPiece(between, text, SIZE_MAX,
                 [&](std::string_view pair) { pairs_.emplace_back(pair.data(), pair.size()); });
    while (!text.empty() && !pairs_.empty() && pairs_.back().empty()) pairs_.pop_back();
    if (!places_.empty()) places_ = {};
    for (const std::string_view pair : pairs_) {
      Entry& entry = entries_.emplace_back();
      bool has_key = false;
      ForEachPiece(within, pair, 2, [&](std::string_view piece) {
        std::exchange(has_key, true) ? void(entry.value = piece) : void(entry.key = piece);
      });
      if (const size_t place = PlaceOf(entry.key); place + 1 < entries_.size()) {
        entries_[place].value = entry.value;
        entries_.pop_back();
      }
    }
  }

  // A repeated key keeps its first place.
  size_t PlaceOf(std::string_view key) {
    constexpr size_t kMostToSearch = 32;
    if (pairs_.size() > kMostToSearch)
      return places_.emplace(key, entries_.size() - 1).first->second;
    return std::ranges::find(entries_, key, &Entry::key) - entries_.begin();
  }

  CompiledArgument<JavaRegex> between_entries_;
  CompiledArgument<JavaRegex> within_entry_;
  std::vector<std::string_view> pairs_;
  std::vector<Entry> entries_;
  std::unordered_map<std::string_view, size_t> places_;
};

Binding BindTextToMap(const CallSite& call) {
  RequireCount(call, 1, 3);
  return BindKernel(call, {parameter::kText}, Type::Map(TypeKind::String, TypeKind::String),
                    TextToMap());
}

// Spark has its own rule for an empty pattern, and Java finds an empty match within an emoji.
constexpr std::string_view kSplitOnSpark =
    R"(split($0, if('' RLIKE $1, '(?![\\uDC00-\\uDFFF])(?:' || $1 || ')', $1)))";

const FunctionFamily kSplitting(
    "Patterns",
    {
        {.name = "split",
         .usage = "split(text, regex)",
         .help =
             "The pieces of the text between matches of a regular expression, empty ones included.",
         .examples = {{"split('a,b,,c,', ',')", R"(["a","b","","c",""])"},
                      {R"(split('10.0|7', '\\|'))", R"(["10.0","7"])"}},
         .bind = Taking({kPrinted, kPrinted}, Type::Array(TypeKind::String), SplitText()),
         .spark = SqlOnText(kSplitOnSpark)},
        {.name = "str_to_map",
         .usage = "str_to_map(text[, between[, within]])",
         .help = "A map of the entries in a text. The regular expression between (by default a "
                 "comma) parts the entries, and within (a colon) parts a key from its value.",
         .examples = {{"str_to_map('a:1,b')", R"({"a":"1","b":null})"},
                      {"str_to_map('x=1&y=2&x=3', '&', '=')", R"({"x":"3","y":"2"})"}},
         .bind = BindTextToMap,
         .spark = Sql("hive_GenericUDFStringToMap($*)")},
    });

}  // namespace
}  // namespace skep
