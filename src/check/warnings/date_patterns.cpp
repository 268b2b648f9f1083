#include <algorithm>

#include "base/format.h"
#include "check/warnings/warnings.h"

namespace skep::check {
namespace {

// trunc() has patterns of its own, in which YYYY is right.
constexpr std::string_view kFunctions[] = {"add_months", "date_format", "from_unixtime",
                                           "to_unix_timestamp", "unix_timestamp"};

// A run of one letter, outside quotes.
struct Run {
  char letter;
  size_t begin;
  size_t size;
};

std::vector<Run> RunsOf(std::string_view pattern) {
  std::vector<Run> runs;
  bool is_quoted = false;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char c = pattern[i];
    is_quoted ^= c == '\'';
    if (is_quoted || std::isalpha(static_cast<unsigned char>(c)) == 0) continue;
    if (i > 0 && pattern[i - 1] == c) {
      ++runs.back().size;
    } else {
      runs.push_back({c, i, 1});
    }
  }
  return runs;
}

// What a letter means, if its other case was surely meant; empty otherwise.
std::string_view UnlikelyMeaning(const std::vector<Run>& runs, size_t index) {
  const auto has = [&](std::string_view letters) {
    return std::ranges::any_of(
        runs, [&](const Run& run) { return letters.find(run.letter) != std::string_view::npos; });
  };
  const auto letter_at = [&](size_t i) {
    return i < runs.size() ? std::tolower(runs[i].letter) : 0;
  };
  const int before = letter_at(index - 1);
  const int after = letter_at(index + 1);
  switch (runs[index].letter) {
    case 'Y':
      return has("w") ? "" : "the year of the week, which is wrong for some days around New Year";
    case 'D':
      return before == 'm' || after == 'm' ? "the day of the year, not of the month" : "";
    case 'm':
      return before != 'h' && before != 'k' && (before == 'y' || after == 'y' || after == 'd') &&
                     before != 's' && after != 's'
                 ? "the minute, not the month"
                 : "";
    case 'M':
      return before == 'h' && after != 'd' ? "the month, not the minute" : "";
    case 'h':
      return has("a") ? "" : "the hour from 1 to 12, and nothing says AM or PM";
    case 'S':
      return before == 'm' && runs[index].size == 2 ? "the millisecond, not the second" : "";
    default:
      return {};
  }
}

void CheckPattern(const std::string& pattern, Span span, Findings& findings) {
  const std::vector<Run> runs = RunsOf(pattern);
  std::string message;
  std::string corrected = pattern;
  for (size_t i = 0; i < runs.size(); ++i) {
    const std::string_view meaning = UnlikelyMeaning(runs, i);
    if (meaning.empty()) continue;
    const auto [letter, begin, size] = runs[i];
    message +=
        Format("{}{} is {}", message.empty() ? "" : "; ", pattern.substr(begin, size), meaning);
    corrected.replace(begin, size, size, static_cast<char>(letter ^ ('a' ^ 'A')));
  }
  if (message.empty()) return;
  findings.emplace_back(Warning::DatePattern, span, message,
                        Format("did you mean '{}'?", corrected));
}

}  // namespace

void WarnOfDatePatterns(const Outline& outline, Findings& findings) {
  for (const Outline::Expression& expr : outline.expressions) {
    const auto* call = expr.node->As<ast::Call>();
    if (call == nullptr || std::ranges::count(kFunctions, call->name.text) == 0) continue;
    const size_t position = call->name.text == "add_months" ? 2 : 1;
    if (expr.node->args.size() <= position) continue;
    const ast::Expr& pattern = *expr.node->args[position];
    const auto* literal = pattern.As<ast::Literal>();
    if (literal != nullptr && literal->kind == ast::Literal::Kind::String) {
      CheckPattern(literal->text, pattern.span, findings);
    }
  }
}

}  // namespace skep::check
