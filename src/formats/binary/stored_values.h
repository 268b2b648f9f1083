#pragma once

// Puts what a binary file holds into a column, whose type may be narrower.

#include "types/column.h"

namespace skep {

// From the two's complement bytes of the unscaled value. NULL if it does not fit.
void SetStoredDecimal(std::string_view unscaled, int64_t scale, Column& out, size_t row);

// Sets a UNIONTYPE's tag, and returns the column in which the caller sets the value.
Column& SetUnionTag(size_t tag, Column& out, size_t row);

}  // namespace skep
