#pragma once

// What the words round the cursor say about the one being typed. The statement is unfinished, so
// this goes by its tokens and not by the grammar.

#include <string>
#include <string_view>
#include <vector>

namespace skep::shell {

enum class Expected { Statement, Setting, Database, Table, Function, Operand, Keyword };

// A table, a named query or a subquery that the statement reads or writes.
struct Mention {
  std::string database;  // Empty for the current one.
  std::string name;      // Empty for a subquery.
  std::string alias;
};

struct Surroundings {
  Expected expected = Expected::Statement;
  std::string word;
  std::vector<std::string> qualifiers;  // The names before it, each followed by a dot.
  std::vector<Mention> mentions;
  std::vector<std::string> queries;  // Named by WITH.
  std::vector<std::string> aliases;  // Given to columns with AS.
};

// Throws an Error if the cursor is in a string, or the text before it cannot be read.
Surroundings Survey(std::string_view before, std::string_view after);

}  // namespace skep::shell
