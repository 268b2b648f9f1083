#include <algorithm>

#include "base/format.h"
#include "base/strings.h"
#include "functions/compiled_argument.h"
#include "functions/parameters.h"
#include "functions/spark/forms.h"
#include "functions/text_buffer.h"
#include "types/java_regex.h"

namespace skep {
namespace {

using parameter::kPrinted;

struct RegexLike {
  bool operator()(std::string_view text, std::string_view pattern) {
    return !pattern.empty() &&
           regexes.Get(pattern).Find(text);  // In Hive, an empty one never matches.
  }

  CompiledArgument<JavaRegex> regexes;
};

struct RegexReplace {
  std::string_view operator()(std::string_view text, std::string_view pattern,
                              std::string_view replacement) {
    JavaRegex& regex = regexes.Get(pattern);
    if (!regex.Find(text)) return text;
    const bool is_plain =
        std::ranges::none_of(replacement, [](char c) { return c == '$' || c == '\\'; });
    buffer.Start();
    size_t copied = 0;
    do {
      buffer.Append(text.substr(copied, regex.match_begin() - copied));
      if (!is_plain) {
        expanded.clear();
        AppendReplacement(regex, replacement, expanded);
      }
      buffer.Append(is_plain ? replacement : expanded);
      copied = regex.match_end();
    } while (regex.FindNext());
    buffer.Append(text.substr(copied));
    return buffer.view();
  }

  CompiledArgument<JavaRegex> regexes;
  TextBuffer buffer;
  std::string expanded;
};

struct RegexExtract {
  std::optional<StringRef> operator()(std::string_view text, std::string_view pattern,
                                      int32_t group) {
    JavaRegex& regex = regexes.Get(pattern);
    if (!regex.Find(text)) return StringRef("");
    if (group < 0 || static_cast<size_t>(group) > regex.group_count()) {
      throw Error(ErrorCode::WrongArguments,
                  Format("the regular expression {} has no group {}", Quoted(pattern), group), span,
                  "give 0 as the third argument for the whole match");
    }
    const std::optional<std::string_view> found = regex.Group(group);
    return found ? std::optional(StringRef(*found)) : std::nullopt;
  }

  Span span;
  CompiledArgument<JavaRegex> regexes;
};

Binding BindRegexExtract(const CallSite& call) {
  return BindKernel(call, {kPrinted, kPrinted, parameter::kInt}, TypeKind::String,
                    WithDefaults(call, 3, {{TypeKind::Int, Value::Integer(1)}},
                                 RowKernel(RegexExtract{call.span})));
}

// Java would find an empty match between the halves of an emoji.
constexpr std::string_view kReplaceOnSpark =
    R"(regexp_replace($0, if('' RLIKE $1, '(?![\\uDC00-\\uDFFF])(?:' || $1 || ')', $1), $2))";

const FunctionFamily kRegex(
    "Patterns",
    {
        {.name = "rlike",
         .aliases = {"regexp"},
         .usage = "text RLIKE regex",
         .help = "Whether a Java regular expression matches anywhere in the text. A backslash is "
                 "doubled in a string literal.",
         .examples = {{R"('hive 42' RLIKE '\\d+$')", "true"}, {"'hive' REGEXP '^i'", "false"}},
         .bind = Costly(Taking({kPrinted, kPrinted}, TypeKind::Boolean, RowKernel(RegexLike()))),
         .spark = SqlOnText("($0 RLIKE if($1 = '', '(?!)', $1))")},
        {.name = "regexp_replace",
         .usage = "regexp_replace(text, regex, replacement)",
         .help = "The text with every match replaced. In the replacement, $1 stands for the first "
                 "group, and so on.",
         .examples = {{"regexp_replace('2024/3/9', '/', '-')", "2024-3-9"},
                      {R"(regexp_replace('13800001234', '(\\d{3})\\d{4}', '$1****'))",
                       "138****1234"}},
         .bind = Costly(Taking({kPrinted, kPrinted, kPrinted}, TypeKind::String,
                               RowKernel(RegexReplace()))),
         .spark = SqlOnText(kReplaceOnSpark)},
        {.name = "regexp_extract",
         .usage = "regexp_extract(text, regex[, group])",
         .help = "A group of the first match: by default the first, or for 0 the whole match. An "
                 "empty string if nothing matches.",
         .examples = {{R"(regexp_extract('size=42kg', '(\\d+)(\\w+)', 2))", "kg"},
                      {"length(regexp_extract('none', '([0-9])'))", "0"}},
         .bind = Costly(BindRegexExtract),
         .spark = SqlOnText("hive_UDFRegExpExtract($*)")},
    });

}  // namespace
}  // namespace skep
