#pragma once

#include "session/context.h"

namespace skep {

// An Avro table's columns are those of its schema, if it declares one; otherwise their types become
// the nearest that Avro has. Leaves any other table alone.
void AdoptAvroColumns(Table& table, Context& context);

}  // namespace skep
