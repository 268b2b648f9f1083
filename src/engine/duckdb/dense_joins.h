#pragma once

#include <duckdb/optimizer/optimizer_extension.hpp>

namespace skep {

// Lets a join on ids without gaps look rows up by position, as DuckDB does for ids with gaps.
duckdb::OptimizerExtension DenseJoinOptimizer();

}  // namespace skep
