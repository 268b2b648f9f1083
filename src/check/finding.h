#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace skep::check {

enum class Warning {
  ColumnOrder,
  DatePattern,
  OuterJoinFilter,
  FullScan,
  BigintString,
  UnsetVariable,
  HiveSyntax,
  MissingFile,
  Notice,
};

// Users silence warnings by these names, which therefore never change.
struct WarningKind {
  std::string_view name;
  std::string_view help;
};
// In the order of Warning.
std::span<const WarningKind> WarningKinds();
// What is wrong with the name of a warning; empty if nothing is.
std::string FaultInWarningName(std::string_view name);

inline constexpr std::string_view kAlreadyExists = "already-exists";

// An error or a warning, at its place in one statement.
struct Finding {
  Finding(Warning warning, Span span, std::string message, std::string hint = {});
  explicit Finding(const Error& error);

  bool is_error = false;
  std::string_view name;
  std::optional<int> hive_code;
  Span span;
  std::string message;
  std::string hint;
};
using Findings = std::vector<Finding>;

}  // namespace skep::check
