#pragma once

// The hashes that Hive shows to users and that decide which bucket holds a row.

#include <span>

#include "types/column_view.h"

namespace skep {

// What hash() gives for one value of any type. NULL gives 0.
int32_t HiveHash(Cell cell);

// The hash of a row's keys: of HiveHash for bucketing version 1, of MurmurHash3 for version 2.
int32_t BucketHash(std::span<const ColumnView> keys, size_t row, int bucketing_version);

inline int32_t BucketNumber(int32_t hash, int32_t buckets) { return (hash & INT32_MAX) % buckets; }

}  // namespace skep
