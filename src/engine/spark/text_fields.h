#pragma once

// Hive's serdes for text, in Spark SQL.

#include "engine/spark/file_reading.h"

namespace skep::spark {

struct LineDecoding {
  std::vector<Sql> pieces;  // A select list that cuts the line up.
  std::vector<Sql> values;  // Over that, each wanted column in its format's type.
};
LineDecoding DecodeLine(const Sql& line, const WantedColumns& wanted);

struct LineEncoding {
  std::vector<Sql> fields;  // A select list that spells each value.
  Sql line;                 // Over that.
};
// The values are the format's columns.
LineEncoding EncodeLine(std::span<const Sql> values, const FileFormat& format,
                        const Environment& environment);

// A primitive as Hive prints it.
Sql SpellPrimitive(const Sql& value, const Type& type, const Environment& environment);

// A pattern of Java's that matches exactly these characters, also within [ ].
std::string RegexOf(std::string_view text);

}  // namespace skep::spark
