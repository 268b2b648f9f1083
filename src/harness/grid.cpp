#include "harness/grid.h"

#include <algorithm>

#include "base/format.h"
#include "base/strings.h"
#include "harness/escapes.h"

namespace skep::harness {
namespace {

using Cells = std::vector<GridCell>;

void SkipSpaces(std::string_view& text, char separator) {
  const std::string_view spaces = separator == '\t' ? " " : " \t";
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
}

// Stops before the separator.
GridCell TakeCell(std::string_view& line, char separator, const Place& place) {
  SkipSpaces(line, separator);
  if (line.starts_with('"')) {
    std::optional<std::string> text = TakeQuoted(line);
    SkipSpaces(line, separator);
    if (text && (line.empty() || line.front() == separator)) return {std::move(*text), true};
    throw place.Mistake("a cell that starts with a quote must be one string, as in JSON",
                        R"(write a quote within it as \", and a backslash as \\)");
  }
  std::string text;
  for (; !line.empty() && line.front() != separator; line.remove_prefix(1)) {
    if (separator == '|' && line.starts_with("\\|")) line.remove_prefix(1);
    text += line.front();
  }
  return {std::string(Trim(text))};
}

// With `framed`, a bar opens the line, and another may close it.
Cells SplitLine(std::string_view line, char separator, bool framed, const Place& place) {
  if (framed) {
    line = Trim(line);
    if (!line.starts_with('|')) throw place.Mistake("expected a row that starts with `|`");
    line.remove_prefix(1);
  }
  Cells cells;
  while (true) {
    cells.push_back(TakeCell(line, separator, place));
    if (line.empty() || (framed && line.size() == 1)) return cells;
    line.remove_prefix(1);
  }
}

// Under a lone name, each line is one cell.
char SeparatorOf(std::string_view header) {
  if (header.find('|') != std::string_view::npos) return '|';
  return Trim(header).find('\t') != std::string_view::npos ? '\t' : '\n';
}

// Markdown's line under the header: |---|:--:|
bool IsRule(std::string_view line) {
  return line.find("--") != std::string_view::npos && line.find('|') != std::string_view::npos &&
         line.find_first_not_of("|-: ") == std::string_view::npos;
}

// The first row is the header.
Grid WithHeader(const Place& start, std::vector<GridRow> rows) {
  if (rows.empty()) throw start.Mistake("expected a line of column names");
  Grid grid{{start.file, rows.front().line}};
  for (const GridCell& cell : rows.front().cells) grid.names.push_back(Lower(Trim(cell.text)));
  rows.erase(rows.begin());
  grid.rows = std::move(rows);
  return grid;
}

// Stops before the separator or the end of the line.
GridCell TakeField(std::string_view& text, char separator, Place& place) {
  const char ends[] = {separator, '\n', '\0'};
  if (!text.starts_with('"')) {
    const std::string_view field = text.substr(0, text.find_first_of(ends));
    text.remove_prefix(field.size());
    return {std::string(field)};
  }
  std::string field;
  while (text.starts_with('"')) {
    const size_t closing = text.find('"', 1);
    if (closing == std::string_view::npos) throw place.Mistake("a quote is never closed");
    field += text.substr(1, closing - 1);
    text.remove_prefix(closing + 1);
    if (text.starts_with('"')) field += '"';
  }
  place.line += std::ranges::count(field, '\n');
  if (!text.empty() && text.find_first_of(ends) != 0) {
    throw place.Mistake("there is text after a closing quote", "double each quote within quotes");
  }
  return {std::move(field), true};
}

bool IsBlank(const GridCell& cell) { return !cell.quoted && Trim(cell.text).empty(); }

// A spreadsheet saves columns that once held something.
void DropEmptyColumns(std::vector<GridRow>& rows) {
  for (size_t i = rows.empty() ? 0 : rows.front().cells.size(); i-- > 0;) {
    const auto is_empty = [&](auto& row) { return i < row.cells.size() && IsBlank(row.cells[i]); };
    if (!std::ranges::all_of(rows, is_empty)) continue;
    for (GridRow& row : rows) row.cells.erase(row.cells.begin() + static_cast<ptrdiff_t>(i));
  }
}

// The separator is the first that the header has, since no name holds one.
Grid ParseSeparated(const std::string& path, std::string_view text, char separator) {
  const std::string_view header = Trim(text).substr(0, Trim(text).find('\n'));
  if (const size_t found = header.find_first_of(",;\t"); found < header.size()) {
    separator = header[found];
  }
  std::vector<GridRow> rows;
  for (Place place{path, 1}; !text.empty(); ++place.line) {
    GridRow row{place.line, {TakeField(text, separator, place)}};
    while (text.starts_with(separator)) {
      text.remove_prefix(1);
      row.cells.push_back(TakeField(text, separator, place));
    }
    text.remove_prefix(text.empty() ? 0 : 1);
    // A spreadsheet saves an empty row as its separators alone.
    if (!std::ranges::all_of(row.cells, IsBlank)) rows.push_back(std::move(row));
  }
  DropEmptyColumns(rows);
  return WithHeader({path, 1}, std::move(rows));
}

}  // namespace

Grid ParseGrid(const Place& first, std::span<const std::string> lines) {
  std::vector<GridRow> rows;
  char separator = '|';
  bool framed = false;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string& line = lines[i];
    if (Trim(line).empty() || (rows.size() == 1 && IsRule(line))) continue;
    if (rows.empty()) {
      framed = Trim(line).starts_with('|');
      separator = SeparatorOf(line);
    }
    rows.push_back({first.line + i, SplitLine(line, separator, framed, first.Below(i))});
  }
  return WithHeader(first, std::move(rows));
}

Grid ReadGrid(const std::string& path) {
  const std::string text = ReadText(path);
  if (Lower(path).ends_with(".csv")) return ParseSeparated(path, text, ',');
  if (Lower(path).ends_with(".tsv")) return ParseSeparated(path, text, '\t');
  const std::vector<std::string_view> lines = Split(text, '\n');
  return ParseGrid({path, 1}, std::vector<std::string>(lines.begin(), lines.end()));
}

}  // namespace skep::harness
