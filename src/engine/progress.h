#pragma once

#include <atomic>
#include <cstdint>

namespace skep {

// How far a statement's scans have come, in bytes of files. It changes once a split, and any thread
// may read it. The total grows as scans start, and a scan that is retried counts again.
struct ScanProgress {
  std::atomic<uint64_t> scanned = 0;
  std::atomic<uint64_t> total = 0;
};

}  // namespace skep
