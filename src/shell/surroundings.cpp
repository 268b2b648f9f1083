#include "shell/surroundings.h"

#include <algorithm>
#include <cctype>
#include <span>

#include "base/strings.h"
#include "syntax/lexer.h"
#include "syntax/pasted_text.h"
#include "syntax/script.h"

namespace skep::shell {
namespace {

using Tokens = std::span<const Token>;

bool IsAny(const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return token.Is(word); });
}

// The word that ends the text, with its backtick if that is still open.
std::string_view LastWord(std::string_view text, bool with_dots) {
  if (std::ranges::count(text, '`') % 2 == 1) return text.substr(text.rfind('`'));
  size_t start = text.size();
  for (; start > 0; --start) {
    const auto c = static_cast<unsigned char>(text[start - 1]);
    if (const auto lookalike = LookalikeAt(text.substr(start - 1))) {
      return text.substr(start - 1 + lookalike->size);
    }
    if (std::isalnum(c) == 0 && c != '_' && c < 0x80 && !(with_dots && c == '.')) break;
  }
  return text.substr(start);
}

// A variable is read as a name.
std::vector<Token> TokensOf(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '$' || c == '{' || c == '}'; }, 'v');
  std::vector<Token> tokens = Tokenize(text, [](const std::string&) {});
  tokens.pop_back();
  return tokens;
}

// The statement that has not ended by the end of the text, with its comments blanked.
ScriptStatement OpenStatement(std::string_view text) {
  ScriptSplitter splitter(text);
  while (auto statement = splitter.Next(true)) {
    if (statement->terminator.empty()) return std::move(*statement);
  }
  return {};
}

// The keyword of the clause that the end of the tokens is in; null within a call or a list.
const Token* ClauseOf(Tokens tokens) {
  int depth = 0;
  for (auto token = tokens.rbegin(); token != tokens.rend(); ++token) {
    depth += token->Is(")") ? 1 : token->Is("(") ? -1 : 0;
    if (depth < 0) return nullptr;
    if (depth == 0 && IsAny(*token, {"select", "from", "join", "on", "where", "by", "having", "set",
                                     "lateral", "values", "window"})) {
      return &*token;
    }
  }
  return nullptr;
}

// The FROM of extract(day FROM d) and IS DISTINCT FROM is followed by an expression.
bool IsFromClause(Tokens tokens) {
  const Tokens earlier = tokens.first(tokens.size() - 1);
  if (earlier.empty() || earlier.back().Is("(") || IsAny(tokens[0], {"show", "delete"}))
    return true;
  return !earlier.back().Is("distinct") && (ClauseOf(earlier) != nullptr || earlier.back().Is(")"));
}

bool LeadsToTable(Tokens tokens) {
  const Token& last = tokens.back();
  if (last.Is("from")) return IsFromClause(tokens);
  if (last.Is(",")) {
    const Token* clause = ClauseOf(tokens);
    return clause != nullptr && IsAny(*clause, {"from", "join"});
  }
  if (IsAny(last, {"join", "table", "into"})) return true;
  if (tokens.size() == 1) return IsAny(last, {"describe", "desc", "update", "truncate"});
  if (tokens.size() == 2) {
    return IsAny(last, {"formatted", "extended", "partitions", "tblproperties", "view"});
  }
  return (last.Is("exists") && tokens[tokens.size() - 2].Is("if")) ||
         (last.Is("like") && tokens[0].Is("create") && ClauseOf(tokens) == nullptr) ||
         (last.Is("in") && tokens[1].Is("columns")) || (last.Is("using") && tokens[0].Is("merge"));
}

Expected ExpectedAfter(Tokens tokens) {
  if (tokens.empty() || (tokens.size() == 1 && tokens[0].Is("explain"))) return Expected::Statement;
  const Token& last = tokens.back();
  if (tokens.size() == 1 && last.Is("use")) return Expected::Database;
  if (tokens.size() > 1 && IsAny(tokens[0], {"alter", "desc", "describe", "drop", "show"})) {
    const bool is_at_name = tokens.size() == 2 || IsAny(last, {"exists", "extended", "in", "from"});
    if (is_at_name && IsAny(tokens[1], {"database", "schema"})) return Expected::Database;
    if (IsAny(tokens[1], {"tables", "views"}) && IsAny(last, {"in", "from"}))
      return Expected::Database;
    if (is_at_name && tokens[1].Is("function")) return Expected::Function;
  }
  if (LeadsToTable(tokens)) return Expected::Table;
  const bool is_star =
      last.Is("*") && tokens.size() > 1 && IsAny(tokens[tokens.size() - 2], {"select", ",", "."});
  const bool opens_operand =
      last.kind == TokenKind::Symbol
          ? !is_star && !IsAny(last, {")", "]"})
          : IsAny(last,
                  {"and",   "between", "by",     "case", "change", "column", "distinct", "div",
                   "else",  "from",    "having", "like", "not",    "on",     "or",       "outer",
                   "rlike", "select",  "set",    "then", "view",   "when",   "where"});
  return opens_operand ? Expected::Operand : Expected::Keyword;
}

// `rest` follows the name or the closing parenthesis of a source.
std::string AliasAt(Tokens rest) {
  if (!rest.empty() && rest[0].Is("as")) rest = rest.subspan(1);
  return !rest.empty() && rest[0].IsName() ? Lower(rest[0].text) : "";
}

Mention MentionAt(Tokens rest) {
  Mention mention;
  if (rest.size() > 2 && rest[1].Is(".")) {
    mention.database = Lower(rest[0].text);
    rest = rest.subspan(2);
  }
  mention.name = Lower(rest[0].text);
  mention.alias = AliasAt(rest.subspan(1));
  return mention;
}

void FindNames(Tokens tokens, Surroundings& found) {
  constexpr size_t kLongestLookBack = 200;
  for (size_t i = 1; i < tokens.size(); ++i) {
    if (!tokens[i].IsName()) continue;
    const Tokens rest = tokens.subspan(i);
    if (rest.size() > 2 && rest[1].Is("as") && rest[2].Is("(")) {
      found.queries.push_back(Lower(rest[0].text));
    } else if (tokens[i - 1].Is("as")) {
      found.aliases.push_back(Lower(rest[0].text));
    } else if (LeadsToTable(tokens.first(i).last(std::min(i, kLongestLookBack)))) {
      found.mentions.push_back(MentionAt(rest));
    }
    if (tokens[i - 1].Is(")")) found.mentions.push_back({.alias = AliasAt(rest)});
  }
}

// What follows the cursor may be in any state, and is only a help.
std::vector<Token> LaterTokens(std::string_view after) {
  try {
    const auto rest = ScriptSplitter(after).Next(true);
    return TokensOf(rest && !Trim(after).starts_with(';') ? rest->text : "");
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

Surroundings Survey(std::string_view before, std::string_view after) {
  const ScriptStatement statement = OpenStatement(before);
  const std::string_view text = statement.text;
  Surroundings found;
  found.word = LastWord(text, statement.is_command);
  if (!before.ends_with(text.substr(text.size() - std::min<size_t>(text.size(), 1)))) {
    throw Error(ErrorCode::Parse, "the cursor is in a comment");
  }
  std::vector<Token> tokens =
      TokensOf(std::string(text.substr(0, text.size() - found.word.size())));
  if (statement.is_command && !tokens.empty()) {
    if (tokens.size() > 1 || !IsAny(tokens[0], {"set", "reset"})) {
      throw Error(ErrorCode::Parse, "the cursor is in free text");
    }
    found.expected = Expected::Setting;
    return found;
  }
  while (tokens.size() > 1 && tokens.back().Is(".") && tokens[tokens.size() - 2].IsName()) {
    found.qualifiers.insert(found.qualifiers.begin(), Lower(tokens[tokens.size() - 2].text));
    tokens.resize(tokens.size() - 2);
  }
  found.expected = ExpectedAfter(tokens);
  tokens.push_back({.kind = TokenKind::Number});
  std::ranges::move(LaterTokens(after), std::back_inserter(tokens));
  FindNames(tokens, found);
  return found;
}

}  // namespace skep::shell
