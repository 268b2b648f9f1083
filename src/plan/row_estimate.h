#pragma once

#include <cstdint>

namespace skep {

// How many rows a scan has.
struct RowEstimate {
  uint64_t stored = 0;
  uint64_t passing = 0;  // The scan's filters. 0 only if there is certainly none.
};

}  // namespace skep
