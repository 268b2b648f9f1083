#include "functions/aggregates/histogram.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

namespace skep {
namespace {

using Bin = Histogram::Bin;

void SortAndJoinEqual(std::vector<Bin>& bins) {
  const auto fresh = std::ranges::is_sorted_until(bins, {}, &Bin::center);
  std::ranges::sort(fresh, bins.end(), {}, &Bin::center);
  std::ranges::inplace_merge(bins, fresh, {}, &Bin::center);
  size_t kept = 0;
  for (const Bin bin : bins) {
    if (kept > 0 && bins[kept - 1].center == bin.center) {
      bins[kept - 1].count += bin.count;
    } else {
      bins[kept++] = bin;
    }
  }
  bins.resize(kept);
}

Bin Joined(Bin a, Bin b) {
  const double count = a.count + b.count;
  return {a.center * (a.count / count) + b.center / count * b.count, count};
}

// The bins form a linked list, and a heap holds the gap after each. A merged bin has no count.
void MergeNearest(std::vector<Bin>& bins, size_t wanted) {
  const size_t end = bins.size();
  std::vector<size_t> next(end);
  std::iota(next.begin(), next.end(), 1);
  const auto gap_after = [&](size_t i) { return bins[next[i]].center - bins[i].center; };
  using Gap = std::pair<double, size_t>;
  std::priority_queue<Gap, std::vector<Gap>, std::greater<>> gaps;
  for (size_t i = 0; i + 1 < end; ++i) gaps.emplace(gap_after(i), i);

  for (size_t left = end; left > wanted;) {
    const auto [gap, i] = gaps.top();
    gaps.pop();
    if (bins[i].count == 0 || next[i] == end) continue;
    // Merging only widens gaps, so one that is out of date just goes back in.
    if (!(gap_after(i) > gap)) {
      bins[i] = Joined(bins[i], bins[next[i]]);
      bins[next[i]].count = 0;
      next[i] = next[next[i]];
      --left;
    }
    if (next[i] != end) gaps.emplace(gap_after(i), i);
  }
  std::erase_if(bins, [](Bin bin) { return bin.count == 0; });
}

// In one sweep, merges those of the nearest pairs that share no bin: at least half of the excess.
void Thin(std::vector<Bin>& bins, size_t wanted) {
  std::vector<double> gaps(bins.size() - 1);
  for (size_t i = 0; i < gaps.size(); ++i) gaps[i] = bins[i + 1].center - bins[i].center;
  size_t excess = bins.size() - wanted;
  const auto widest = gaps.begin() + static_cast<ptrdiff_t>(excess) - 1;
  std::ranges::nth_element(gaps, widest);
  size_t kept = 0;
  for (size_t i = 0; i < bins.size(); ++i) {
    const bool merges =
        excess > 0 && i + 1 < bins.size() && bins[i + 1].center - bins[i].center <= *widest;
    bins[kept++] = merges ? Joined(bins[i], bins[i + 1]) : bins[i];
    i += merges ? 1 : 0;
    excess -= merges ? 1 : 0;
  }
  bins.resize(kept);
}

void Reduce(std::vector<Bin>& bins, size_t most) {
  SortAndJoinEqual(bins);
  if (bins.size() > most) MergeNearest(bins, most);
}

}  // namespace

// Merging many at once costs a logarithm a number; one at a time, it would cost a pass over the
// bins.
void Histogram::Add(Bin bin) {
  constexpr size_t kLeastBatch = 64;
  // Past this, the bins depend more on the order of the rows than on which pair merges first.
  constexpr size_t kMostMergedExactly = 10'000;
  if (std::isnan(bin.center)) {
    nans_ += bin.count;
    return;
  }
  bins_.push_back(bin);
  ++added_;
  if (bins_.size() < 2 * most_bins_ + kLeastBatch) return;
  if (added_ < kMostMergedExactly) return Reduce(bins_, most_bins_);
  SortAndJoinEqual(bins_);
  while (bins_.size() > most_bins_ + most_bins_ / 4 + kLeastBatch / 4) Thin(bins_, most_bins_);
}

void Histogram::Merge(const Histogram& other) {
  for (const Bin bin : other.bins_) Add(bin);
  nans_ += other.nans_;
}

std::vector<Bin> Histogram::Bins() const {
  std::vector<Bin> bins = bins_;
  Reduce(bins, most_bins_);
  if (nans_ > 0) bins.push_back({NAN, nans_});
  return bins;
}

}  // namespace skep
