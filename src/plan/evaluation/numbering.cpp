#include "plan/evaluation/numbering.h"

#include <mutex>
#include <shared_mutex>

#include "plan/evaluation/key_table.h"

namespace skep {

// Only a small table's rows come here, and they take the lock once a batch.
class Numbering::Table {
 public:
  explicit Table(std::string_view unnumbered) : unnumbered_(unnumbered) {}

  void Number(const Batch& args, Column& out) {
    const std::scoped_lock lock(mutex_);
    for (size_t row = 0; row < args.rows; ++row) {
      const std::string_view bytes = args.columns[0][row].Bytes();
      if (bytes == unnumbered_) {
        out.SetNull(row);
        continue;
      }
      const uint32_t number = numbers_.Number(std::bit_cast<TableKey>(StringRef(bytes)));
      if (number == values_.size()) values_.push_back(arena_.Copy(bytes));
      out.SetInteger(row, number);
    }
  }

  void Restore(const Batch& args, Column& out) {
    const std::shared_lock lock(mutex_);
    for (size_t row = 0; row < args.rows; ++row) {
      const Cell number = args.columns[0][row];
      out.BorrowBytes(
          row, number.IsNull() ? std::string_view(unnumbered_) : values_[number.As<uint32_t>()]);
    }
  }

 private:
  const std::string unnumbered_;
  std::shared_mutex mutex_;
  KeyTable numbers_{true};
  std::vector<std::string_view> values_;
  Arena arena_;
};

const Function Numbering::kFunction{.name = "numbering", .hidden = true};

Numbering::Numbering(std::string_view unnumbered) : table_(std::make_shared<Table>(unnumbered)) {}

Binding Numbering::ToNumber() const {
  return {.params = {TypeKind::Binary},
          .result = TypeKind::Int,
          .kernel = [table = table_](const Batch& args, Column& out) { table->Number(args, out); }};
}

Binding Numbering::FromNumber() const {
  return {
      .params = {TypeKind::Int},
      .result = TypeKind::Binary,
      .kernel = [table = table_](const Batch& args, Column& out) { table->Restore(args, out); }};
}

}  // namespace skep
