#pragma once

#include <memory>
#include <string_view>

#include "functions/function.h"

namespace skep {

// Gives each distinct BINARY a number, the same on all threads, and gives the bytes back for it.
class Numbering {
 public:
  // What calls of the two bindings are shown as.
  static const Function kFunction;

  // `unnumbered` stands for NULL, both ways.
  explicit Numbering(std::string_view unnumbered);

  Binding ToNumber() const;
  Binding FromNumber() const;

 private:
  class Table;
  std::shared_ptr<Table> table_;
};

}  // namespace skep
