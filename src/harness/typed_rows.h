#pragma once

// Puts a grid's rows into a table, and compares them with those of a table or a query.

#include <functional>
#include <string>
#include <vector>

#include "harness/diff.h"
#include "harness/grid.h"
#include "session/session_state.h"
#include "types/value.h"

namespace skep::harness {

struct ResultSet {
  std::vector<Field> columns;
  std::vector<std::vector<Value>> rows;
};

// Runs a `rows` record.
void AddRows(const Record& record, SessionState& session);
// Runs an `expect` record, and returns the difference.
std::string DiffTable(const Record& record, SessionState& session);

// While `run` runs, the session's queries give their rows to this and print nothing.
std::vector<ResultSet> CollectResults(SessionState& session, const std::function<void()>& run);
// Only the columns that the grid names count.
std::string DiffResult(const Grid& expected, const ResultSet& actual, Order order);

}  // namespace skep::harness
