#pragma once

#include <duckdb/common/allocator.hpp>

namespace skep {

// Unlike DuckDB's own, it uses huge pages, on which large hash tables and sorts are much faster.
duckdb::unique_ptr<duckdb::Allocator> MakeHugePageAllocator();

}  // namespace skep
