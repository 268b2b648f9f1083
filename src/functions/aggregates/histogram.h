#pragma once

#include <cstddef>
#include <vector>

namespace skep {

// Ben-Haim and Tom-Tov's streaming histogram: when there are too many bins, the nearest two merge.
// It is exact while there are no more distinct numbers than bins.
class Histogram {
 public:
  struct Bin {
    double center;
    double count;
  };

  explicit Histogram(size_t most_bins) : most_bins_(most_bins) {}

  void Add(Bin bin);
  void Merge(const Histogram& other);

  // In order of center, with any NaN last.
  std::vector<Bin> Bins() const;

 private:
  size_t most_bins_;
  std::vector<Bin> bins_;  // Those from the last merging, and then newer ones in any order.
  size_t added_ = 0;
  double nans_ = 0;
};

}  // namespace skep
