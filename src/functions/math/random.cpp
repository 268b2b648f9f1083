#include <random>

#include "functions/signature.h"
#include "functions/spark/forms.h"

namespace skep {
namespace {

// java.util.Random. It is seeded at its first row, so that each thread's copy gets its own seed.
class JavaRandom {
 public:
  bool IsSeeded() const { return generator_.has_value(); }
  void Seed(uint64_t seed) { generator_.emplace(seed ^ kMultiplier); }

  double NextDouble() {
    const uint64_t high = NextBits(26);
    return static_cast<double>(high << 27 | NextBits(27)) * 0x1p-53;
  }

 private:
  static constexpr uint64_t kMultiplier = 0x5DEECE66D;
  static constexpr int kStateBits = 48;

  uint64_t NextBits(int count) { return (*generator_)() >> (kStateBits - count); }

  std::optional<
      std::linear_congruential_engine<uint64_t, kMultiplier, 11, uint64_t{1} << kStateBits>>
      generator_;
};

Binder Rand() {
  const auto unseeded = [random = JavaRandom()]() mutable {
    if (!random.IsSeeded()) {
      std::random_device device;
      random.Seed(uint64_t{device()} << 32 | device());
    }
    return random.NextDouble();
  };
  const auto seeded = [random = JavaRandom()](std::optional<int64_t> seed) mutable {
    if (!random.IsSeeded()) random.Seed(seed.value_or(0));
    return random.NextDouble();
  };
  return Signature(unseeded, seeded);
}

const FunctionFamily kRandom{
    "Mathematics",
    {{.name = "rand",
      .usage = "rand([seed])",
      .help = "A random DOUBLE from 0 up to 1, another for each row. With a seed, each thread "
              "gives the sequence that Java does.",
      .examples = {{"rand() < 1", "true"}, {"rand(42)", "0.7275636800328681"}},
      .bind = Rand(),
      .spark = SqlByCount(0, {"rand()", "hive_UDFRand($0)"}),
      .is_volatile = true}}};

}  // namespace
}  // namespace skep
