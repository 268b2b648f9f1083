#include <algorithm>

#include "base/format.h"
#include "base/strings.h"
#include "functions/compiled_argument.h"
#include "functions/parameters.h"
#include "functions/spark/forms.h"
#include "types/utf8.h"

namespace skep {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

class LikePattern {
 public:
  explicit LikePattern(std::string_view pattern) : segments_(1, Segment(1)) {
    for (size_t at = 0; at < pattern.size(); ++at) {
      if (pattern[at] == '%') {
        segments_.emplace_back(1);
      } else if (pattern[at] == '_') {
        segments_.back().emplace_back();
      } else {
        // A backslash escapes only a wildcard; before anything else it stands for itself.
        if (pattern.substr(at, 2) == "\\%" || pattern.substr(at, 2) == "\\_") ++at;
        segments_.back().back() += pattern[at];
      }
    }
  }

  bool Matches(std::string_view text) const {
    size_t at = MatchAt(segments_.front(), text, 0);
    if (segments_.size() == 1) return at == text.size();
    for (size_t i = 1; i + 1 < segments_.size() && at != kNowhere; ++i)
      at = FindFrom(segments_[i], text, at);
    return at != kNowhere && EndsWith(segments_.back(), text.substr(at));
  }

 private:
  // What lies between two %: plain texts, with an _ between each and the next.
  using Segment = std::vector<std::string>;

  // These two return where the match ends.
  static size_t MatchAt(const Segment& segment, std::string_view text, size_t at) {
    for (const std::string& plain : segment) {
      if (&plain != &segment.front()) {
        if (at == text.size()) return kNowhere;
        at = utf8::Next(text, at);
      }
      if (plain.empty()) continue;
      if (text.size() - at < plain.size() || text[at] != plain[0] ||
          text.substr(at, plain.size()) != plain)
        return kNowhere;
      at += plain.size();
    }
    return at;
  }

  static size_t FindFrom(const Segment& segment, std::string_view text, size_t at) {
    for (; (at = text.find(segment.front(), at)) != kNowhere; at = utf8::Next(text, at)) {
      const size_t end =
          segment.size() == 1 ? at + segment.front().size() : MatchAt(segment, text, at);
      if (end != kNowhere) return end;
    }
    return kNowhere;
  }

  static bool EndsWith(const Segment& segment, std::string_view text) {
    for (size_t i = segment.size() - 1; i > 0; --i) {
      if (text.size() <= segment[i].size() || !text.ends_with(segment[i])) return false;
      size_t end = text.size() - segment[i].size() - 1;
      while (end > 0 && utf8::IsContinuation(text[end])) --end;
      text = text.substr(0, end);
    }
    return text.ends_with(segment.front());
  }

  std::vector<Segment> segments_;
};

// The first column against each of the rest. As in Hive, a NULL pattern makes the result NULL even
// if another pattern would decide it.
struct LikeKernel {
  void operator()(const Batch& args, Column& out) {
    patterns.resize(args.columns.size() - 1);
    bool* const results = out.Data<bool>();
    std::fill_n(results, args.rows, needs_all);
    const ColumnView texts = args.columns[0];
    for (size_t i = 0; i < patterns.size(); ++i) {
      const ColumnView sources = args.columns[i + 1];
      const LikePattern* pattern = nullptr;
      for (size_t row = 0; row < args.rows; ++row) {
        if (texts[row].IsNull() || sources[row].IsNull()) {
          out.SetNull(row);
        } else if (results[row] == needs_all) {
          if (pattern == nullptr || !sources.IsConstant())
            pattern = &patterns[i].Get(sources[row].Bytes());
          results[row] = pattern->Matches(texts[row].Bytes());
        }
      }
    }
  }

  bool needs_all;
  std::vector<CompiledArgument<LikePattern>> patterns;
};

Binder LikeSeveral(bool needs_all) {
  return [needs_all](const CallSite& call) {
    RequireCount(call, 2, kAnyCount);
    return BindKernel(call, {parameter::kText}, TypeKind::Boolean, LikeKernel{needs_all});
  };
}

// To Spark, a backslash that stands for itself must be doubled.
std::string SparkLikePattern(const SparkArgument& pattern) {
  const Value* constant = pattern.constant;
  if (constant != nullptr && !constant->IsNull() && constant->bytes().find('\\') == kNowhere)
    return pattern.sql;
  return Format(R"(regexp_replace({}, '\\\\(?![%_])', '$0$0'))", pattern.sql);
}

SparkForm SparkLike(std::string_view connective) {
  return [connective](const SparkCall& call) {
    std::vector<std::string> tests;
    std::string nulls;
    for (const SparkArgument& pattern : std::span(call.args).subspan(1)) {
      tests.push_back(Format("{} LIKE {}", call.args[0].sql, SparkLikePattern(pattern)));
      nulls += Format("WHEN {} IS NULL THEN NULL ", pattern.sql);
    }
    const std::string test = Format("({})", Joined(tests, Format(" {} ", connective)));
    return tests.size() == 1 ? test : Format("CASE {}ELSE {} END", nulls, test);
  };
}

const FunctionFamily kLike(
    "Patterns",
    {
        {.name = "like",
         .usage = "text LIKE pattern",
         .help = "Whether the whole text fits a pattern in which % stands for any characters and _ "
                 "for one. A backslash makes either plain.",
         .examples = {{"'beeswax' LIKE 'b__s%'", "true"}, {R"('100' LIKE '10\%')", "false"}},
         .bind = Taking({parameter::kPrinted, parameter::kPrinted}, TypeKind::Boolean,
                        LikeKernel{true}),
         .spark = SparkLike("AND")},
        {.name = "likeany",
         .usage = "text LIKE ANY (pattern, ...)",
         .help = "Whether the text is LIKE at least one of the patterns.",
         .examples = {{"'beeswax' LIKE ANY ('honey%', '%wax')", "true"}},
         .bind = LikeSeveral(false),
         .spark = SparkLike("OR")},
        {.name = "likeall",
         .usage = "text LIKE ALL (pattern, ...)",
         .help = "Whether the text is LIKE every one of the patterns.",
         .examples = {{"'beeswax' LIKE ALL ('honey%', '%wax')", "false"}},
         .bind = LikeSeveral(true),
         .spark = SparkLike("AND")},
    });

}  // namespace
}  // namespace skep
