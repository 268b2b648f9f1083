#include <optional>

#include "functions/signature.h"
#include "functions/spark/forms.h"

namespace skep {
namespace {

bool Enforce(std::optional<bool> holds, std::string_view message) {
  if (!holds.value_or(false)) throw Error(ErrorCode::Execution, std::string(message));
  return true;
}

bool EnforceUnnamed(std::optional<bool> holds) {
  return Enforce(holds, "a row breaks a CHECK or NOT NULL constraint");
}

const FunctionFamily kConstraints(
    "Conditional functions",
    {{.name = "enforce_constraint",
      .usage = "enforce_constraint(condition[, message])",
      .help = "True if the condition is true. Otherwise the statement fails, with the message.",
      .examples = {{"enforce_constraint(2 > 1)", "true"}},
      .bind = Signature(EnforceUnnamed, Enforce),
      .spark =
          SqlByCount(1, {"if($0, true, raise_error('a row breaks a CHECK or NOT NULL constraint'))",
                         "if($0, true, raise_error($1))"}),
      .is_volatile = true}});

}  // namespace
}  // namespace skep
