#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <vector>

#include "types/column.h"

namespace skep {

// A value of fixed width, or a StringRef.
struct TableKey {
  uint64_t low = 0;
  uint64_t high = 0;
};

// Numbers distinct keys from 0.
class KeyTable {
 public:
  explicit KeyTable(bool strings) : strings_(strings) { Clear(); }

  size_t size() const { return size_; }
  size_t key_bytes() const { return key_bytes_; }

  void Clear() {
    slots_.assign(kFirstSlots, {});
    mask_ = kFirstSlots - 1;
    arena_.Clear();
    size_ = key_bytes_ = 0;
    null_entry_ = kNoEntry;
  }

  uint32_t NumberNull() {
    if (null_entry_ == kNoEntry) null_entry_ = static_cast<uint32_t>(size_++);
    return null_entry_;
  }

  [[gnu::always_inline]] uint32_t Number(const TableKey& key) {
    const bool is_long = strings_ && static_cast<uint32_t>(key.low) > StringRef::kInlineBytes;
    const uint32_t hash = is_long ? HashText(key) : HashBits(key);
    for (size_t index = hash;; ++index) {
      Slot& slot = slots_[index & mask_];
      if (slot.entry == kNoEntry) return Add(slot, key, hash, is_long);
      if (slot.key.low != key.low) continue;
      if (is_long ? slot.hash == hash && TextOf(slot.key) == TextOf(key)
                  : slot.key.high == key.high) {
        return slot.entry;
      }
    }
  }

 private:
  static constexpr size_t kFirstSlots = 1 << 6;
  static constexpr uint32_t kNoEntry = UINT32_MAX;

  struct Slot {
    TableKey key;
    uint32_t hash = 0;
    uint32_t entry = kNoEntry;
  };

  static std::string_view TextOf(const TableKey& key) {
    return reinterpret_cast<const StringRef*>(&key)->view();
  }

  static uint32_t HashBits(const TableKey& key) {
    const UInt128 product =
        UInt128{key.low ^ 0xA0761D6478BD642FULL} * (key.high ^ 0xE7037ED1A0B428DBULL);
    return static_cast<uint32_t>(
        static_cast<uint64_t>(product ^ (product >> 64)) * 0x9E3779B97F4A7C15ULL >> 32);
  }

  static uint32_t HashText(const TableKey& key) {
    const std::string_view text = TextOf(key);
    return static_cast<uint32_t>(XXH3_64bits(text.data(), text.size()));
  }

  [[gnu::noinline]] uint32_t Add(Slot& slot, const TableKey& key, uint32_t hash, bool is_long) {
    const auto entry = static_cast<uint32_t>(size_++);
    slot = {key, hash, entry};
    if (is_long) {
      key_bytes_ += TextOf(key).size();
      slot.key = std::bit_cast<TableKey>(StringRef(arena_.Copy(TextOf(key))));
    }
    // Small tables are kept sparse, since every collision is a mispredicted branch.
    if (size_ * (size_ < 2048 ? 8 : 2) > slots_.size()) Grow();
    return entry;
  }

  void Grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 2));
    mask_ = slots_.size() - 1;
    for (const Slot& slot : old) {
      if (slot.entry == kNoEntry) continue;
      size_t index = slot.hash;
      while (slots_[index & mask_].entry != kNoEntry) ++index;
      slots_[index & mask_] = slot;
    }
  }

  bool strings_;
  std::vector<Slot> slots_;
  size_t mask_ = 0;
  size_t size_ = 0;
  size_t key_bytes_ = 0;
  uint32_t null_entry_ = kNoEntry;
  Arena arena_;
};

}  // namespace skep
