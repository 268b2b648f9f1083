// Dates are strings in most Hive tables, with few distinct values. A chain of costly functions of
// one column is therefore computed once for each value, for as long as that pays.

#include <algorithm>

#include "plan/evaluation/key_table.h"
#include "plan/evaluation/step.h"
#include "types/gather.h"

namespace skep {
namespace {

// Small enough to stay in the processor's cache.
constexpr size_t kMostEntries = 1 << 15;
constexpr size_t kMostKeyBytes = 4 << 20;
// A table that fills before each entry has been used this often is not worth keeping.
constexpr size_t kWorthwhileUses = 3;
constexpr size_t kFirstPause = 1 << 20;

class MemoStep final : public EvaluationStep {
 public:
  MemoStep(const Type& type, size_t key, StepPtr body)
      : key_(key), body_(std::move(body)), results_(type) {}

  ColumnView Evaluate(const Rows& rows) override {
    const ColumnView& keys = rows.columns[key_];
    if (!table_) table_ = std::make_unique<KeyTable>(LayoutOf(*keys.type) == Layout::Bytes);
    if (table_->size() >= kMostEntries || table_->key_bytes() >= kMostKeyBytes) StartAgain();
    if (pause_left_ > 0 || keys.IsConstant()) {
      pause_left_ -= std::min(pause_left_, rows.size());
      return body_->Evaluate(rows);
    }
    uses_ += rows.size();
    if (const Selection fresh = LookUp(keys, rows.selection); fresh.size > 0) {
      const ColumnView values = body_->Evaluate({rows.columns, fresh});
      const size_t first = results_.size();
      results_.Resize(first + fresh.size);
      for (size_t i = 0; i < fresh.size; ++i) results_.Set(first + i, values[i]);
    }
    ColumnView view = results_.View();
    view.selection = entries_.get();
    return view;
  }

 private:
  void StartAgain() {
    if (uses_ < kWorthwhileUses * table_->size()) {
      pause_left_ = next_pause_;
      next_pause_ *= 4;
    }
    table_->Clear();
    results_.Reset(0);
    uses_ = 0;
  }

  // Fills entries_, and returns the rows whose keys are new.
  Selection LookUp(const ColumnView& keys, Selection rows) {
    return WithWidth(*keys.type, [&](auto width) { return LookUp<width()>(keys, rows); });
  }

  template <size_t Width>
  Selection LookUp(const ColumnView keys, Selection rows) {
    uint32_t* entries = entries_.get();
    uint32_t* fresh = fresh_rows_.get();
    KeyTable& table = *table_;
    const size_t first_new = table.size();
    size_t count = 0;
    for (size_t i = 0; i < rows.size; ++i) {
      const size_t position = keys.Position(rows[i]);
      TableKey key;
      std::memcpy(static_cast<void*>(&key), static_cast<const char*>(keys.data) + position * Width,
                  Width);
      entries[i] = keys.IsNullAt(position) ? table.NumberNull() : table.Number(key);
      if (entries[i] == first_new + count) fresh[count++] = static_cast<uint32_t>(rows[i]);
    }
    return {fresh, count};
  }

  size_t key_;
  StepPtr body_;
  std::unique_ptr<KeyTable> table_;
  Column results_;  // A row for each entry of the table.
  RowBuffer entries_;
  RowBuffer fresh_rows_;
  size_t uses_ = 0;
  size_t pause_left_ = 0;  // Rows to compute directly before trying again.
  size_t next_pause_ = kFirstPause;
};

}  // namespace

StepPtr MakeMemoStep(const Type& type, size_t key, StepPtr body) {
  return std::make_unique<MemoStep>(type, key, std::move(body));
}

}  // namespace skep
