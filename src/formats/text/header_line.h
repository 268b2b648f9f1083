#pragma once

#include "formats/file_format.h"

namespace skep {

inline constexpr char kSkippedHeaderNotice[] =
    "skipped a header line that spells the column names; "
    "TBLPROPERTIES ('skip.header.line.count'='1') says so to Hive too";

enum class Header { None, InOrder, Reordered };

// Whether a line of delimited text spells the names of all the columns.
Header MatchHeader(std::string_view line, const FileFormat& format);

// If so, a header line cannot be a row.
bool HasTypedColumn(const FileFormat& format);

}  // namespace skep
