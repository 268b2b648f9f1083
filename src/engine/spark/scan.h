#pragma once

#include "engine/spark/job.h"
#include "engine/spark/sql.h"

namespace skep::spark {

// A query of all of a scan's columns, sampled but not yet filtered. Declares its files.
Sql SelectScanned(const Scan& scan, Job& job);

}  // namespace skep::spark
