#include "server/beeline/row_printer.h"

#include <algorithm>

#include "base/error.h"
#include "base/format.h"
#include "base/strings.h"
#include "types/number_text.h"
#include "types/utf8.h"

namespace skep::beeline {
namespace {

using enum OutputFormat;

// Java counts a character beyond the first 65,536 as two.
size_t JavaLength(std::string_view text) {
  return utf8::Length(text) +
         std::ranges::count_if(text, [](unsigned char c) { return c >= 0xF0; });
}

}  // namespace

OutputFormat FormatNamed(std::string_view name) {
  constexpr std::string_view kNames[] = {"table", "vertical", "csv2", "tsv2", "dsv", "csv", "tsv"};
  const auto* found = std::ranges::find(kNames, Lower(name));
  if (found == std::end(kNames)) {
    throw Error(ErrorCode::Unsupported,
                Format("skep's beeline does not have the format {}", Quoted(name)), {},
                "it has table, vertical, csv2, tsv2, dsv, csv and tsv");
  }
  return static_cast<OutputFormat>(found - kNames);
}

RowPrinter::RowPrinter(const Style& style, std::vector<hs2::ResultField> fields, Console& console)
    : style_(style), fields_(std::move(fields)), console_(console), grid_{JavaLength} {
  for (const hs2::ResultField& field : fields_) names_.push_back(field.name);
}

void RowPrinter::Print(const hs2::ResultRows& rows) {
  if (rows.size > 0 && rows.columns.size() != fields_.size()) {
    throw Error(ErrorCode::Execution, "the server sent other columns than it announced");
  }
  if (style_.format == Table) {
    PrintTable(rows);
  } else if (style_.format == Vertical) {
    PrintVertical(rows);
  } else {
    PrintSeparated(rows);
  }
  count_ += rows.size;
}

void RowPrinter::AppendValue(const hs2::ResultRows& rows, size_t row, size_t column,
                             std::string& out) const {
  const hs2::ResultColumn& values = rows.columns[column];
  const TypeKind kind = fields_[column].kind;
  if (values.IsNull(row)) {
    out += style_.null_text;
  } else if (!values.texts.empty()) {
    const std::string& text = values.texts[row];
    out += text;
    // As java.sql.Timestamp prints itself.
    if (kind == TypeKind::Timestamp && text.find('.') == std::string::npos) out += ".0";
  } else if (!values.reals.empty()) {
    AppendDouble(values.reals[row], out);
  } else if (kind == TypeKind::Boolean) {
    out += values.integers[row] != 0 ? "true" : "false";
  } else {
    AppendInteger(values.integers[row], out);
  }
}

RowPrinter::Row RowPrinter::RowOf(const hs2::ResultRows& rows, size_t row) const {
  Row cells(fields_.size());
  for (size_t column = 0; column < cells.size(); ++column)
    AppendValue(rows, row, column, cells[column]);
  return cells;
}

void RowPrinter::PrintSeparated(const hs2::ResultRows& rows) {
  const OutputFormat format = style_.format;
  const std::string quote = format == Csv || format == Tsv ? "'" : "";
  const std::string delimiter = format == Dsv                     ? style_.delimiter
                                : format == Csv || format == Csv2 ? ","
                                                                  : "\t";
  const LineShape shape{quote, quote + delimiter + quote, quote + "\n"};
  std::string text = count_ == 0 && style_.shows_header ? shape.Line(names_) : "";
  for (size_t row = 0; row < rows.size; ++row) {
    shape.Append(fields_.size(), text,
                 [&](size_t column) { AppendValue(rows, row, column, text); });
  }
  console_.Write(text);
}

void RowPrinter::PrintVertical(const hs2::ResultRows& rows) {
  for (size_t row = 0; row < rows.size; ++row)
    console_.Write(grid_.Record(names_, RowOf(rows, row)));
}

void RowPrinter::PrintTable(const hs2::ResultRows& rows) {
  constexpr size_t kMaxWidth = 50;
  std::vector<Row> table(rows.size);
  std::vector<size_t>& widths = grid_.widths;
  widths.clear();
  for (const std::string& name : names_)
    widths.push_back(std::min(JavaLength(name) + 1, kMaxWidth));
  for (size_t row = 0; row < rows.size; ++row) {
    table[row] = RowOf(rows, row);
    for (size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::clamp(JavaLength(table[row][i]) + 1, widths[i], kMaxWidth);
    }
  }
  if (count_ == 0) {
    rule_ = grid_.Rule();
    const std::vector centered(names_.size(), Alignment::Center);
    if (style_.shows_header) table_heading_ = rule_ + grid_.Line(names_, centered) + rule_;
    console_.Write(style_.shows_header ? table_heading_ : rule_);
  }
  for (size_t row = 0; row < rows.size; ++row) {
    const size_t before = count_ + row;
    if (before > 0 && style_.header_interval > 0 && before % style_.header_interval == 0)
      console_.Write(table_heading_);
    console_.Write(grid_.Line(table[row]));
  }
  if (rows.size == 0) console_.Write(rule_);
}

}  // namespace skep::beeline
