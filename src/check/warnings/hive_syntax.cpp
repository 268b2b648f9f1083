// What skep's grammar takes and that of Hive 3.1 does not.

#include <algorithm>
#include <set>

#include "base/format.h"
#include "base/strings.h"
#include "check/warnings/warnings.h"
#include "syntax/lexer.h"
#include "syntax/script.h"
#include "types/utf8.h"

namespace skep::check {
namespace {

// Those that Hive reserves, and skep takes as names. In order.
constexpr std::string_view kReservedInHive[] = {
    "array",      "authorization", "bigint",    "binary",       "boolean",
    "both",       "char",          "column",    "commit",       "conf",
    "constraint", "cube",          "current",   "current_date", "current_timestamp",
    "cursor",     "database",      "date",      "decimal",      "delete",
    "describe",   "double",        "exchange",  "extended",     "external",
    "extract",    "fetch",         "float",     "floor",        "following",
    "for",        "foreign",       "function",  "grant",        "grouping",
    "if",         "import",        "int",       "integer",      "interval",
    "less",       "local",         "macro",     "map",          "more",
    "none",       "numeric",       "of",        "only",         "out",
    "percent",    "preceding",     "precision", "preserve",     "primary",
    "procedure",  "range",         "reads",     "reduce",       "references",
    "revoke",     "rollback",      "rollup",    "row",          "rows",
    "smallint",   "start",         "sync",      "time",         "timestamp",
    "to",         "transform",     "trigger",   "truncate",     "unbounded",
    "update",     "user",          "values",    "varchar"};
static_assert(std::ranges::is_sorted(kReservedInHive));

// The clauses of CREATE TABLE, by their first words, in the only order that Hive takes.
constexpr std::string_view kTableClauses[] = {
    "comment", "partitioned", "clustered", "skewed", "row", "stored", "location", "tblproperties"};

class SyntaxChecker {
 public:
  SyntaxChecker(const Outline& outline, std::string_view text, Findings& findings)
      : outline_(outline), text_(text), findings_(findings) {}

  void Run() {
    std::visit([&](const auto& node) { Check(node); }, outline_.statement->node);
    for (const Outline::Query& query : outline_.queries) CheckQuery(query);
    for (const ast::CommonTable* table : outline_.common_tables) CheckCommonTable(*table);
    for (const ast::Source* source : outline_.sources) CheckSource(*source);
    for (const ast::TableName* table : outline_.subjects) CheckName(table->name, table->span.end);
    for (const ast::TableName* table : outline_.read_tables)
      CheckName(table->name, table->span.end);
    for (const ast::Name* name : outline_.names) CheckName(name->text, name->span.end);
    for (const Outline::Expression& expr : outline_.expressions) {
      std::visit([&](const auto& node) { CheckExpr(node, expr); }, expr.node->node);
    }
  }

 private:
  void Refuse(Span span, std::string_view what, std::string advice) {
    findings_.push_back(RefusedByHive(span, what, std::move(advice)));
  }

  std::string_view TextOf(Span span) const {
    return text_.substr(span.begin, span.end - span.begin);
  }
  Span WordAt(uint32_t begin) const {
    return {begin, begin + static_cast<uint32_t>(FirstWord(text_.substr(begin)).size())};
  }

  // Once for each name in a statement. `end` is where it ends in the text.
  void CheckName(const std::string& name, uint32_t end) {
    if (text_[end - 1] == '`' || name.size() > end) return;
    const bool is_reserved = std::ranges::binary_search(kReservedInHive, name);
    if (!is_reserved && utf8::IsAscii(name) && !name.starts_with('_')) return;
    if (!names_.insert(name).second) return;
    Refuse({end - static_cast<uint32_t>(name.size()), end},
           is_reserved ? Format("the reserved word {} as a name", Upper(name))
                       : "this name without backticks",
           "write " + Quoted(name));
  }

  void Check(const auto& /*other*/) {}

  void Check(const ast::QueryPtr& query) {
    if (!std::holds_alternative<ast::Values>(query->body)) return;
    Refuse(WordAt(query->span.begin), "VALUES as a statement", "write SELECT");
  }

  void Check(const ast::Truncate& truncate) {
    if (Lower(text_.substr(0, truncate.table.span.begin)).find("table") != std::string::npos)
      return;
    Refuse(truncate.table.span, "TRUNCATE without TABLE", "write TRUNCATE TABLE");
  }

  void Check(const ast::Insert& insert) {
    for (const ast::InsertBranch& branch : insert.branches) {
      if (!branch.query->with.empty()) {
        Refuse(WordAt(branch.query->span.begin), "WITH after INSERT", "put the WITH clause first");
      }
      const auto* target = std::get_if<ast::TableTarget>(&branch.target);
      if (target != nullptr && branch.overwrite && !target->columns.empty()) {
        Refuse(target->columns.front().span, "a list of columns after INSERT OVERWRITE",
               "select every column, in the table's order");
      }
    }
  }

  void Check(const ast::CreateTable& create) {
    if (!create.partition_names.empty()) {
      Refuse(create.partition_names.front().span, "PARTITIONED BY with AS SELECT",
             "create the table first, and INSERT");
    } else if (create.external && create.query) {
      Refuse(create.table.span, "CREATE EXTERNAL TABLE with AS SELECT",
             "create the table first, and INSERT");
    }
    const uint32_t end = create.query ? create.query->span.begin : text_.size();
    const uint32_t start = create.like ? create.like->span.end : create.table.span.end;
    CheckTableClauses(Tokenize(text_.substr(0, end), [](const std::string&) {}), create.table.span,
                      start);
  }

  void CheckTableClauses(const std::vector<Token>& tokens, Span name, uint32_t start) {
    const Token* latest = nullptr;
    const auto rank = [](const Token& token) {
      return std::ranges::find(kTableClauses, token.text);
    };
    for (size_t i = 0; i < tokens.size(); i += 1 + tokens[i].to_closing) {
      const Token& token = tokens[i];
      if (token.span.begin < name.begin && (token.Is("transactional") || token.Is("managed"))) {
        Refuse(token.span, Format("CREATE {} TABLE", Upper(token.text)),
               token.Is("managed") ? "leave the word out"
                                   : "write TBLPROPERTIES ('transactional'='true')");
      }
      const bool is_clause = token.span.begin >= start && token.kind == TokenKind::Word &&
                             rank(token) != std::end(kTableClauses) &&
                             !(i + 2 < tokens.size() && tokens[i + 2].Is("directories"));
      if (!is_clause) continue;
      if (latest != nullptr && rank(token) < rank(*latest)) {
        return Refuse(token.span, "the clauses of CREATE TABLE in this order",
                      Format("put it before {}", Upper(latest->text)));
      }
      latest = &token;
    }
  }

  void CheckQuery(const Outline::Query& query) {
    const auto* select = std::get_if<ast::Select>(&query.node->body);
    if (select == nullptr) return;
    if (select->qualify)
      Refuse(select->qualify->span, "QUALIFY", "filter in a query around this one");
    if (!select->group_by) return;
    const ast::GroupBy& group = *select->group_by;
    if (select->distinct)
      Refuse(group.span, "SELECT DISTINCT with GROUP BY", "leave out one of them");
    if (group.kind == ast::GroupBy::Kind::Sets && group.keys.empty()) {
      Refuse(group.span, "GROUPING SETS without keys",
             "list the keys first: GROUP BY a, b GROUPING SETS (...)");
    }
  }

  void CheckCommonTable(const ast::CommonTable& table) {
    if (!table.columns.empty()) {
      Refuse(table.columns.front().span, "a list of columns in WITH", "name them in the query");
    }
    for (const ast::TableName* read : outline_.read_tables) {
      if (read->database.empty() && read->name == table.name.text &&
          Holds(table.query->span, read->span)) {
        Refuse(read->span, "a WITH table that reads a table of its own name",
               "give it another name");
      }
    }
  }

  void CheckSource(const ast::Source& source) {
    if (const auto* joins = std::get_if<ast::JoinSource>(&source.node)) {
      for (const ast::JoinStep& step : joins->steps) {
        if (step.kind == ast::JoinStep::Kind::Anti)
          Refuse(step.span, "ANTI JOIN", "write WHERE NOT EXISTS (...)");
      }
    } else if (const auto* table = std::get_if<ast::TableSource>(&source.node)) {
      if (table->sample && !table->alias.text.empty() &&
          table->alias.span.begin < table->sample->span.begin) {
        Refuse(table->alias.span, "an alias before TABLESAMPLE", "put it after");
      }
    } else if (const auto* query = std::get_if<ast::QuerySource>(&source.node)) {
      if (FirstWord(TextOf(source.span)) == "table") return;
      if (std::holds_alternative<ast::Values>(query->query->body)) {
        Refuse(WordAt(query->query->span.begin), "VALUES in FROM",
               "write SELECT ... UNION ALL, or stack()");
      } else if (!query->columns.empty()) {
        Refuse(query->columns.front().span, "a list of columns after a subquery",
               "name them in the query");
      }
    }
  }

  void CheckExpr(const auto& /*other*/, const Outline::Expression& /*expr*/) {}

  void CheckExpr(const ast::ColumnName& column, const Outline::Expression& expr) {
    CheckName(column.name, expr.node->span.end);
  }

  void CheckExpr(const ast::Member& member, const Outline::Expression& expr) {
    CheckName(member.name, expr.node->span.end);
  }

  void CheckExpr(const ast::Star& star, const Outline::Expression& expr) {
    if (!star.database.empty())
      Refuse(expr.node->span, "database.table.*", "leave out the database");
  }

  void CheckExpr(const ast::Call& call, const Outline::Expression& expr) {
    if (!call.ignore_nulls) return;
    Refuse(expr.node->span, "IGNORE NULLS and RESPECT NULLS",
           "first_value and last_value skip NULLs if their second argument is true");
  }

  void CheckExpr(const ast::Interval& /*interval*/, const Outline::Expression& expr) {
    const Span amount = expr.node->args[0]->span;
    if (text_[amount.begin] != '-' || Trim(text_.substr(0, amount.begin)).ends_with('(')) return;
    Refuse(amount, "a sign after INTERVAL", "put the amount in quotes");
  }

  void CheckExpr(const ast::Operator& op, const Outline::Expression& expr) {
    constexpr std::string_view kTighter[] = {"+", "-", "*", "/", "%", "div", "&", "|", "concat"};
    if (op.name != "isnull" && op.name != "isnotnull") return;
    const Span span = expr.node->span;
    if (Lower(TextOf(span)).ends_with("unknown")) Refuse(span, "IS UNKNOWN", "write IS NULL");
    const ast::Expr& tested = *expr.node->args[0];
    const auto* inner = tested.As<ast::Operator>();
    if (inner != nullptr && tested.span.begin == span.begin &&
        std::ranges::count(kTighter, inner->name) > 0) {
      Refuse(tested.span, "IS NULL after arithmetic, since it tests the last operand alone",
             "put it in parentheses");
    }
  }

  void CheckExpr(const ast::Subquery& subquery, const Outline::Expression& expr) {
    const Span span = expr.node->span;
    if (expr.clause != "WHERE" && expr.clause != "HAVING" && expr.clause != "SELECT") {
      return Refuse(span, Format("a subquery in {}", expr.clause), "write it as a join");
    }
    if (subquery.kind != ast::Subquery::Kind::In) return;
    const ast::Expr& probe = *expr.node->args[0];
    if (TextOf({probe.span.end, subquery.query->span.begin}).find_first_of("=>") !=
        std::string_view::npos) {
      Refuse(span, "ANY and ALL before a subquery", "write IN or NOT IN");
    } else if (probe.As<ast::Call>() != nullptr && text_[probe.span.begin] == '(') {
      Refuse(probe.span, "several columns before IN (SELECT ...)",
             "write EXISTS, or LEFT SEMI JOIN");
    }
  }

  const Outline& outline_;
  std::string_view text_;
  Findings& findings_;
  std::set<std::string> names_;
};

}  // namespace

Finding RefusedByHive(Span span, std::string_view what, std::string advice) {
  return {Warning::HiveSyntax, span, Format("Hive 3.1 refuses {}", what), std::move(advice)};
}

void WarnOfSyntaxHiveRefuses(const Outline& outline, std::string_view text, Findings& findings) {
  SyntaxChecker(outline, text, findings).Run();
}

}  // namespace skep::check
