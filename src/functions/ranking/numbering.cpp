#include "functions/ranking/numbering.h"

#include <array>
#include <mutex>
#include <unordered_map>

#include "functions/row_kernel.h"

namespace skep {

// In shards, so that threads seldom wait for each other. A number's low digits name its shard.
class Numbering::Table {
 public:
  explicit Table(std::string_view unnumbered) : unnumbered_(unnumbered) {}

  std::optional<int64_t> NumberOf(std::string_view bytes) {
    if (bytes == unnumbered_) return std::nullopt;
    const size_t index = std::hash<std::string_view>()(bytes) % kShards;
    Shard& shard = shards_[index];
    const std::scoped_lock lock(shard.mutex);
    if (const auto known = shard.numbers.find(bytes); known != shard.numbers.end()) {
      return known->second;
    }
    const auto number = static_cast<int64_t>(shard.values.size() * kShards + index);
    shard.numbers.emplace(shard.values.emplace_back(shard.arena.Copy(bytes)), number);
    return number;
  }

  std::string_view BytesOf(std::optional<int64_t> number) {
    if (!number) return unnumbered_;
    Shard& shard = shards_[static_cast<size_t>(*number) % kShards];
    const std::scoped_lock lock(shard.mutex);
    return shard.values[static_cast<size_t>(*number) / kShards];
  }

 private:
  static constexpr size_t kShards = 64;

  struct alignas(64) Shard {
    std::mutex mutex;
    std::unordered_map<std::string_view, int64_t> numbers;
    std::vector<std::string_view> values;
    Arena arena;
  };

  std::string unnumbered_;
  std::array<Shard, kShards> shards_;
};

const Function Numbering::kFunction{.name = "numbering", .hidden = true};

Numbering::Numbering(std::string_view unnumbered) : table_(std::make_shared<Table>(unnumbered)) {}

Binding Numbering::ToNumber() const {
  return {.params = {TypeKind::Binary},
          .result = TypeKind::BigInt,
          .kernel = RowKernel(
              [table = table_](std::string_view bytes) { return table->NumberOf(bytes); })};
}

Binding Numbering::FromNumber() const {
  return {.params = {TypeKind::BigInt},
          .result = TypeKind::Binary,
          .kernel = RowKernel(
              [table = table_](std::optional<int64_t> number) { return table->BytesOf(number); })};
}

}  // namespace skep
