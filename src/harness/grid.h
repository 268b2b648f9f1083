#pragma once

// Tables of text under a header, as they are typed in a test or kept in a file.

#include <span>
#include <string>
#include <vector>

#include "harness/records.h"

namespace skep::harness {

struct GridCell {
  std::string text;
  bool quoted = false;  // If so, it is never NULL.
};

struct GridRow {
  size_t line = 0;
  std::vector<GridCell> cells;
};

struct Grid {
  Place place;  // Of the header.
  std::vector<std::string> names;
  std::vector<GridRow> rows;
};

// Cells are between bars, as in Markdown, or between tabs if the header has no bar. `first` is the
// place of the first line.
Grid ParseGrid(const Place& first, std::span<const std::string> lines);

// A .csv or .tsv file, with a spreadsheet's quotes. Any other file is read as ParseGrid would.
Grid ReadGrid(const std::string& path);

}  // namespace skep::harness
