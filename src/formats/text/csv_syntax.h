#pragma once

#include <string>

#include "formats/file_format.h"

namespace skep {

// The properties of OpenCSVSerde.
struct CsvSyntax {
  CsvSyntax(const FileFormat& format, Access access);

  std::string separator;
  char quote;
  char escape;
};

}  // namespace skep
