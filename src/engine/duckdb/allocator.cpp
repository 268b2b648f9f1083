#include "engine/duckdb/allocator.h"

#include <mimalloc.h>
#include <sys/mman.h>

#include <mutex>

namespace skep {
namespace {

// Only addresses are taken. Where the system refuses, mimalloc uses ordinary pages.
void ReserveHugePages() {
  constexpr size_t kReserved = size_t{15} << 30;
  // A huge page is cleared whole when first touched, which would slow small queries.
  constexpr size_t kOnOrdinaryPages = 32 << 20;
  mi_arena_id_t arena{};
  if (mi_reserve_os_memory_ex(kReserved, true, false, false, &arena) != 0) return;
  size_t size = 0;
  char* start = static_cast<char*>(mi_arena_area(arena, &size));
  madvise(start + kOnOrdinaryPages, size - kOnOrdinaryPages, MADV_HUGEPAGE);
}

}  // namespace

duckdb::unique_ptr<duckdb::Allocator> MakeHugePageAllocator() {
  using duckdb::data_ptr_t;
  using duckdb::idx_t;
  using Unused = duckdb::PrivateAllocatorData*;
  static std::once_flag reserved;
  std::call_once(reserved, ReserveHugePages);
  return duckdb::make_uniq<duckdb::Allocator>(
      [](Unused, idx_t size) { return static_cast<data_ptr_t>(mi_malloc(size)); },
      [](Unused, data_ptr_t block, idx_t) { mi_free(block); },
      [](Unused, data_ptr_t block, idx_t, idx_t size) {
        return static_cast<data_ptr_t>(mi_realloc(block, size));
      },
      nullptr);
}

}  // namespace skep
