#include "check/further_errors.h"

#include <algorithm>
#include <optional>
#include <set>

#include "analyzer/hive_errors.h"
#include "base/strings.h"
#include "check/outline.h"
#include "session/handlers.h"
#include "syntax/parser.h"
#include "syntax/string_literal.h"
#include "syntax/substitution.h"

namespace skep::check {
namespace {

// Each attempt analyses the statement anew.
constexpr int kMaxAttempts = 100;

void Ignore(const std::string& /*message*/) {}

// A text that was made from the statement, step by step.
struct Draft {
  std::string text;
  std::vector<Substitution> steps;
  bool is_repaired = false;

  Span Original(Span span) const {
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) span = step->Original(span);
    return span;
  }

  Draft Replaced(Span span, const std::string& replacement) const {
    Draft next{text, steps, true};
    next.text.replace(span.begin, span.end - span.begin, replacement);
    const auto end = static_cast<uint32_t>(span.begin + replacement.size());
    next.steps.push_back({.replacements = {{span, {span.begin, end}}}});
    return next;
  }

  Draft Part(Span span) const {
    Draft part{text.substr(span.begin, span.end - span.begin), steps, is_repaired};
    part.steps.push_back({.replacements = {{{0, span.begin}, {}}}});
    return part;
  }
};

// The name by which a select item is known for being a column; empty for any other expression.
std::string ImpliedName(const Outline::Expression& expr) {
  if (expr.item == nullptr || !expr.item->aliases.empty()) return {};
  if (const auto* column = expr.node->As<ast::ColumnName>()) return column->name;
  const auto* member = expr.node->As<ast::Member>();
  return member != nullptr ? member->name : "";
}

// The expression to replace by NULL; null if that would not help.
const Outline::Expression* FaultyExpression(const Outline& outline, Span span) {
  const Outline::Expression* faulty = outline.ExpressionAround(span);
  if (faulty == nullptr || faulty->node->As<ast::Star>() != nullptr) return nullptr;
  // A member comes just before the expression that it is taken from.
  while (faulty != outline.expressions.data() && faulty[-1].node->As<ast::Member>()) --faulty;
  const auto* literal = faulty->node->As<ast::Literal>();
  if (literal == nullptr || literal->kind != ast::Literal::Kind::Null) return faulty;
  while (faulty != outline.expressions.data()) {
    if (Holds((--faulty)->node->span, span)) return faulty;
  }
  return nullptr;
}

bool UsesOuterWith(const ast::Query& query, const Outline& outline) {
  return !outline.common_tables.empty() &&
         std::ranges::any_of(outline.read_tables, [&](const ast::TableName* name) {
           if (!Holds(query.span, name->span)) return false;
           const ast::CommonTable* table = outline.FindCommonTable(*name);
           return table != nullptr && !Holds(query.span, table->name.span);
         });
}

class Search {
 public:
  Search(const Error& first, SessionState& session) : first_(first), session_(session) {
    seen_.insert(first.span.begin);
  }

  void GoPast(const Error& error, const Draft& draft) {
    const std::optional<ast::Statement> statement = Parse(draft);
    if (!statement) return;
    const Outline outline(*statement);
    if (const Outline::Expression* faulty = FaultyExpression(outline, error.span)) {
      const std::string name = ImpliedName(*faulty);
      const Draft repaired = draft.Replaced(
          faulty->node->span, name.empty() ? " NULL " : " NULL AS " + QuotedName(name) + " ");
      repairs_.push_back(draft.Original(faulty->node->span));
      if (!name.empty()) misspelt_.push_back(Quoted(name));
      if (Try(repaired)) return;
    }
    TryNames(outline, draft);
    TryParts(outline, error.span, draft);
  }

  std::vector<Error> Take() { return std::move(found_); }

 private:
  static std::optional<ast::Statement> Parse(const Draft& draft) {
    try {
      return ParseStatement(draft.text, {Ignore});
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  // Returns whether the draft could be parsed.
  bool Try(const Draft& draft) {
    if (++attempts_ > kMaxAttempts) return true;
    const std::optional<ast::Statement> statement = Parse(draft);
    if (!statement) return false;
    std::optional<Error> failure;
    try {
      // Under EXPLAIN it is analysed, and creates nothing.
      Context context(session_, Ignore);
      Run(ast::Explain{std::make_shared<const ast::Statement>(*statement)}, context);
    } catch (const Error& error) {
      failure = error;
    }
    if (!failure) return true;
    Keep(*failure, draft);
    GoPast(*failure, draft);
    return true;
  }

  // Whether a table or function exists depends on nothing else in the statement.
  void TryNames(const Outline& outline, const Draft& draft) {
    Context context(session_, Ignore);
    const auto require = [&](ErrorCode code, const std::function<void()>& look_up) {
      try {
        look_up();
      } catch (const Error& error) {
        if (error.code == code) Keep(error, draft);
      }
    };
    for (const ast::TableName* name : outline.read_tables) {
      if (outline.FindCommonTable(*name) != nullptr) continue;
      require(ErrorCode::UnknownTable, [&] { RequireTable(*name, context.analyzer()); });
    }
    for (const Outline::Expression& expr : outline.expressions) {
      const auto* call = expr.node->As<ast::Call>();
      if (call == nullptr || !tried_functions_.insert(call->name.text).second) continue;
      require(ErrorCode::UnknownFunction, [&] {
        AnalyzeExpression({ast::Call{call->name}, {}, expr.node->span}, {}, context.analyzer());
      });
    }
  }

  // The largest queries that stand on their own, and are clear of the fault.
  void TryParts(const Outline& outline, Span fault, const Draft& draft) {
    Span tried;
    for (const auto& [query, is_nested, is_dependent] : outline.queries) {
      const bool holds_fault = Holds(query->span, fault) && !fault.empty();
      const bool is_all = query->span.begin == 0 && !is_nested;
      if (is_dependent || holds_fault || is_all || Holds(tried, query->span) ||
          std::holds_alternative<ast::Values>(query->body) || attempts_ >= kMaxAttempts ||
          UsesOuterWith(*query, outline)) {
        continue;
      }
      tried = query->span;
      Try(draft.Part(tried));
    }
  }

  // Whether an error could not be the doing of the NULLs that were put in.
  bool IsIndependent(const Error& error) const {
    const auto mentions = [](const std::string& text, std::string_view word) {
      return text.find(word) != std::string::npos;
    };
    using enum ErrorCode;
    const auto is = [&](std::initializer_list<ErrorCode> codes) {
      return std::ranges::count(codes, error.code) > 0;
    };
    if (is({UnknownColumn, UnknownField, AmbiguousColumn})) {
      return !mentions(error.message, "DISTINCT") &&
             std::ranges::none_of(misspelt_,
                                  [&](const auto& name) { return mentions(error.hint, name); });
    }
    if (is({WrongArguments, ArgumentType, hive_error::kTargetMismatch})) {
      return !mentions(Lower(error.message), "void") &&
             std::ranges::none_of(repairs_, [&](Span repair) { return Holds(error.span, repair); });
    }
    if (error.code == NotGrouped) return first_.code == NotGrouped;
    return is({UnknownTable, UnknownFunction, ArgumentCount, hive_error::kMisplacedAggregate,
               hive_error::kMissingOver});
  }

  void Keep(Error error, const Draft& draft) {
    error.span = draft.Original(error.span);
    if (error.span.empty() || (draft.is_repaired && !IsIndependent(error))) return;
    if (seen_.insert(error.span.begin).second) found_.push_back(std::move(error));
  }

  const Error& first_;
  SessionState& session_;
  int attempts_ = 0;
  std::vector<Span> repairs_;
  std::vector<std::string> misspelt_;  // As hints quote them.
  std::set<std::string> tried_functions_;
  std::set<uint32_t> seen_;
  std::vector<Error> found_;
};

}  // namespace

std::vector<Error> FurtherErrors(const std::string& text, const Error& first,
                                 SessionState& session) {
  Search search(first, session);
  search.GoPast(first, {text});
  return search.Take();
}

}  // namespace skep::check
