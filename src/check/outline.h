#pragma once

#include <vector>

#include "syntax/ast_statement.h"

namespace skep::check {

// The parts of a statement as flat lists, each part before those within it. It points into the
// statement.
struct Outline {
  explicit Outline(const ast::Statement& whole);

  struct Expression {
    const ast::Expr* node;
    std::string_view clause;                // "WHERE"
    const ast::SelectItem* item = nullptr;  // If it is the whole of one.
  };
  struct Query {
    const ast::Query* node;
    bool is_nested = false;
    // It may use the columns of a query around it, or the FROM before it.
    bool is_dependent = false;
  };

  // The innermost expression that holds the span; null if none does.
  const Expression* ExpressionAround(Span span) const;
  // The WITH table that a name may refer to; null if there is none.
  const ast::CommonTable* FindCommonTable(const ast::TableName& name) const;

  const ast::Statement* statement;  // Without any EXPLAIN.
  std::vector<Expression> expressions;
  std::vector<Query> queries;
  std::vector<const ast::Source*> sources;
  std::vector<const ast::CommonTable*> common_tables;
  std::vector<const ast::TableName*> read_tables;  // WITH tables too.
  std::vector<const ast::TableName*> subjects;     // What it writes, changes or describes.
  std::vector<const ast::Name*> names;             // Of columns and aliases, outside expressions.
};

bool Holds(Span outer, Span inner);
bool SameSpan(Span a, Span b);

}  // namespace skep::check
