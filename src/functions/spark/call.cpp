#include "functions/spark/call.h"

#include <algorithm>

#include "base/format.h"
#include "base/strings.h"
#include "functions/spark/forms.h"

namespace skep {
namespace {

// Stands on both sides of an argument's number. It is in no SQL, which is always UTF-8.
constexpr char kMark = '\xFF';

// Spark computes a repeated expression once, mostly, but nested repeats would grow exponentially.
constexpr size_t kMostRepeatedBytes = 2000;

// Lets the form use its arguments as often as it likes, and then names those that must not repeat.
std::string SpellRepeating(const SparkCall& call) {
  SparkCall marked = call;
  for (size_t i = 0; i < call.args.size(); ++i) {
    if (call.args[i].constant == nullptr) marked.args[i].sql = Format("{0}{1}{0}", kMark, i);
  }
  const std::string form = call.function.spark(marked);
  const std::vector<std::string_view> pieces = Split(form, kMark);
  const auto argument_at = [&](size_t piece) { return std::stoul(std::string(pieces[piece])); };
  std::vector<size_t> uses(call.args.size());
  for (size_t i = 1; i < pieces.size(); i += 2) ++uses[argument_at(i)];

  const auto is_named = [&](size_t i) {
    const SparkArgument& argument = call.args[i];
    return uses[i] > 1 &&
           (argument.is_volatile || (uses[i] - 1) * argument.sql.size() > kMostRepeatedBytes);
  };
  std::string sql(pieces[0]);
  for (size_t i = 1; i < pieces.size(); i += 2) {
    const size_t index = argument_at(i);
    sql += is_named(index) ? Format("_a{}", index) : call.args[index].sql;
    sql += pieces[i + 1];
  }
  for (size_t i = 0; i < call.args.size(); ++i) {
    if (is_named(i)) sql = SparkLet(Format("_a{}", i), call.args[i].sql, sql);
  }
  return sql;
}

bool IsWordCharacter(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

// The size of the word, quoted text or single other character that the SQL begins with.
size_t TokenSize(std::string_view sql) {
  if (IsWordCharacter(sql[0])) return std::ranges::find_if_not(sql, IsWordCharacter) - sql.begin();
  if (sql[0] != '\'' && sql[0] != '`') return 1;
  size_t at = 1;
  while (at < sql.size() && sql[at] != sql[0]) at += sql[0] == '\'' && sql[at] == '\\' ? 2 : 1;
  return std::min(at + 1, sql.size());
}

}  // namespace

std::string SpellForSpark(const SparkCall& call) {
  if (!call.function.spark) {
    throw NotOnSpark(Format("the function {}", Quoted(call.function.name)), call.span);
  }
  SparkType(call.result, call.span);  // Refuses a type that Spark cannot hold.
  const FunctionKind kind = call.function.kind;
  const bool is_per_row = kind == FunctionKind::Scalar || kind == FunctionKind::Table;
  return is_per_row ? SpellRepeating(call) : call.function.spark(call);
}

std::set<std::string> SparkDeclarations(std::string_view sql) {
  constexpr std::string_view kPrefix = "hive_";
  std::set<std::string> statements;
  while (!sql.empty()) {
    const std::string_view token = sql.substr(0, TokenSize(sql));
    sql.remove_prefix(token.size());
    if (!token.starts_with(kPrefix) || !sql.starts_with('(')) continue;
    const std::string_view name = token.substr(kPrefix.size());
    statements.insert(
        Format("CREATE OR REPLACE TEMPORARY FUNCTION {} AS 'org.apache.hadoop.hive.ql.udf.{}{}'",
               token, name.starts_with("Generic") ? "generic." : "", name));
  }
  return statements;
}

}  // namespace skep
