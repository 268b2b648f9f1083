#include <cmath>

#include "functions/aggregates/aggregate.h"
#include "functions/signature.h"
#include "functions/spark/forms.h"

namespace skep {
namespace {

// Sums of squared and multiplied distances from the means. With one argument, it is both x and y.
struct Moments {
  double count = 0;
  double mean_x = 0;
  double mean_y = 0;
  double xx = 0;
  double yy = 0;
  double xy = 0;
  double sum_x = 0;
  double sum_of_squares_x = 0;

  void Add(double x, double y) {
    const double dx = x - mean_x;
    const double dy = y - mean_y;
    ++count;
    sum_x += x;
    sum_of_squares_x += x * x;
    mean_x += dx / count;
    mean_y += dy / count;
    if (count == 1) return;
    xx += dx * (x - mean_x);
    yy += dy * (y - mean_y);
    xy += dx * (y - mean_y);
  }

  void Merge(const Moments& other) {
    if (count == 0)
      *this = other;
    else if (other.count > 0)
      MergeBoth(other);
  }

 private:
  void MergeBoth(const Moments& other) {
    const double dx = other.mean_x - mean_x;
    const double dy = other.mean_y - mean_y;
    const double share = other.count / (count + other.count);
    xx += other.xx + dx * dx * count * share;
    yy += other.yy + dy * dy * count * share;
    xy += other.xy + dx * dy * count * share;
    mean_x += dx * share;
    mean_y += dy * share;
    count += other.count;
    sum_x += other.sum_x;
    sum_of_squares_x += other.sum_of_squares_x;
  }
};

using MaybeDouble = std::optional<double>;
// Called only if there is a row.
using Formula = MaybeDouble (*)(const Moments&);

class Statistic final : public Accumulator {
 public:
  explicit Statistic(Formula formula) : formula_(formula) {}

  void Add(std::span<const ColumnView> args, size_t row) override {
    if (!AnyNull(args, row)) moments_.Add(args.back()[row].As<double>(), args[0][row].As<double>());
  }
  void Merge(const Accumulator& later) override {
    moments_.Merge(static_cast<const Statistic&>(later).moments_);
  }
  void Finish(Column& out, size_t row) const override {
    row_kernel::Write(out, row, moments_.count == 0 ? std::nullopt : formula_(moments_));
  }

 private:
  Formula formula_;
  Moments moments_;
};

void RequireNumbers(const CallSite& call, size_t count) {
  RequireCount(call, count, count);
  for (size_t i = 0; i < count; ++i) RequireSummable(call, i);
}

Binder Of(size_t count, Formula formula) {
  return [=](const CallSite& call) {
    RequireNumbers(call, count);
    return Accumulating(std::vector<Type>(count, TypeKind::Double), TypeKind::Double,
                        Statistic(formula));
  };
}

Binder MeanOfPairs(size_t index) {
  return [index](const CallSite& call) {
    RequireNumbers(call, 2);
    return BindMeanOf(call, index);
  };
}

Binding BindCountOfPairs(const CallSite& call) {
  RequireNumbers(call, 2);
  return BindCount(call);
}

MaybeDouble Quotient(double a, double b) { return b == 0 ? std::nullopt : MaybeDouble(a / b); }
MaybeDouble Root(MaybeDouble square) {
  return square ? MaybeDouble(std::sqrt(*square)) : std::nullopt;
}

// Hive's optimizer finds the spread from a sum of squares, which can lose every digit to
// cancellation. Its last digits are followed only where that did no harm.
double Spread(const Moments& m) {
  constexpr double kHarmlessError = 1e-10;
  const double as_hive = m.sum_of_squares_x - m.sum_x * m.sum_x / m.count;
  return std::abs(as_hive - m.xx) <= kHarmlessError * m.xx ? as_hive : m.xx;
}

MaybeDouble Variance(const Moments& m) { return Spread(m) / m.count; }
MaybeDouble SampleVariance(const Moments& m) { return Quotient(Spread(m), m.count - 1); }
MaybeDouble OfPopulation(const Moments& m) { return m.xy / m.count; }
MaybeDouble OfSample(const Moments& m) { return Quotient(m.xy, m.count - 1); }
MaybeDouble Slope(const Moments& m) { return Quotient(m.xy, m.xx); }

MaybeDouble Correlation(const Moments& m) {
  if (m.xx == 0 || m.yy == 0) return std::nullopt;
  return m.xy / std::sqrt(m.yy) / std::sqrt(m.xx);
}

MaybeDouble Intercept(const Moments& m) {
  const MaybeDouble slope = Slope(m);
  return slope ? MaybeDouble(m.mean_y - *slope * m.mean_x) : std::nullopt;
}

MaybeDouble Determination(const Moments& m) {
  if (m.xx == 0) return std::nullopt;
  return m.yy == 0 ? 1 : m.xy * m.xy / m.yy / m.xx;
}

constexpr FunctionKind kAggregate = FunctionKind::Aggregate;

// In the pattern, $a is the Spread.
SparkForm SparkSpread(std::string_view pattern) {
  return [pattern](const SparkCall& call) {
    const std::string careful = Spell(call, "(@var_pop * @count)");
    if (call.distinct) return Spell(call, pattern, {careful});
    const std::string as_hive = Spell(call, "($a - @sum * @sum / @count)",
                                      {SparkAggregate(call, "sum", Spell(call, "$0 * $0"))});
    return Spell(call, pattern,
                 {Spell(call, "if(abs($a - $b) <= 1e-10D * $b, $a, $b)", {as_hive, careful})});
  };
}

std::string SpellMeanOfPairs(const SparkCall& call) {
  for (const SparkArgument& argument : call.args) {
    if (!argument.type.IsFloating()) RefuseOnSpark(call, "of a " + argument.type.ToString());
  }
  return SameName(call);
}

const FunctionFamily kStatistics{
    "Statistics",
    {
        {.name = "variance",
         .aliases = {"var_pop"},
         .kind = kAggregate,
         .usage = "variance(number)",
         .help = "The variance of a whole population.",
         .examples = {{"variance(x) FROM (SELECT explode(array(1, 5)) AS x) t", "4.0"}},
         .bind = Of(1, Variance),
         .spark = SparkSpread("($a / @count)")},
        {.name = "var_samp",
         .kind = kAggregate,
         .usage = "var_samp(number)",
         .help = "The variance as estimated from a sample; NULL for a single value.",
         .examples = {{"var_samp(x) FROM (SELECT explode(array(1, 5)) AS x) t", "8.0"}},
         .bind = Of(1, SampleVariance),
         .spark = SparkSpread("($a / (@count - 1))")},
        {.name = "stddev",
         .aliases = {"std", "stddev_pop"},
         .kind = kAggregate,
         .usage = "stddev(number)",
         .help = "The standard deviation of a whole population.",
         .examples = {{"stddev(x) FROM (SELECT explode(array(1, 5)) AS x) t", "2.0"}},
         .bind = Of(1, [](const Moments& m) { return Root(Variance(m)); }),
         .spark = SparkSpread("sqrt($a / @count)")},
        {.name = "stddev_samp",
         .kind = kAggregate,
         .usage = "stddev_samp(number)",
         .help = "The standard deviation as estimated from a sample; NULL for a single value.",
         .examples = {{"stddev_samp(x) FROM (SELECT explode(array(1, 4, 7)) AS x) t", "3.0"}},
         .bind = Of(1, [](const Moments& m) { return Root(SampleVariance(m)); }),
         .spark = SparkSpread("sqrt($a / (@count - 1))")},
        {.name = "covar_pop",
         .kind = kAggregate,
         .usage = "covar_pop(y, x)",
         .help = "The covariance of a whole population. Like all functions of pairs, it skips rows "
                 "in which either is NULL.",
         .examples = {{"covar_pop(-x, x) FROM (SELECT explode(array(1, 5)) AS x) t", "-4.0"}},
         .bind = Of(2, OfPopulation),
         .spark = SameName},
        {.name = "covar_samp",
         .kind = kAggregate,
         .usage = "covar_samp(y, x)",
         .help = "The covariance as estimated from a sample; NULL for a single pair.",
         .examples = {{"covar_samp(-x, x) FROM (SELECT explode(array(1, 5)) AS x) t", "-8.0"}},
         .bind = Of(2, OfSample),
         .spark = SameName},
        {.name = "corr",
         .kind = kAggregate,
         .usage = "corr(y, x)",
         .help = "Pearson's correlation coefficient; NULL if either side never varies.",
         .examples = {{"round(corr(-x, x), 6) FROM (SELECT explode(array(1, 5)) AS x) t", "-1.0"}},
         .bind = Of(2, Correlation),
         .spark = Sql("(@regr_sxy / sqrt(@regr_syy) / sqrt(@regr_sxx))")},
        {.name = "regr_slope",
         .kind = kAggregate,
         .usage = "regr_slope(y, x)",
         .help = "The slope of the least-squares line; NULL if x never varies.",
         .examples = {{"regr_slope(2 * x + 3, x) FROM (SELECT explode(array(1, 5)) AS x) t",
                       "2.0"}},
         .bind = Of(2, Slope),
         .spark = Sql("(@regr_sxy / @regr_sxx)")},
        {.name = "regr_intercept",
         .kind = kAggregate,
         .usage = "regr_intercept(y, x)",
         .help = "Where the least-squares line crosses x = 0; NULL if x never varies.",
         .examples = {{"regr_intercept(2 * x + 3, x) FROM (SELECT explode(array(1, 5)) AS x) t",
                       "3.0"}},
         .bind = Of(2, Intercept),
         .spark = SameName},
        {.name = "regr_r2",
         .kind = kAggregate,
         .usage = "regr_r2(y, x)",
         .help = "The share of y's variance that the least-squares line explains.",
         .examples = {{"regr_r2(2 * x + 3, x) FROM (SELECT explode(array(1, 5)) AS x) t", "1.0"}},
         .bind = Of(2, Determination),
         .spark = Sql("if(@regr_syy = 0 AND @regr_sxx <> 0, 1D, @regr_sxy * @regr_sxy / @regr_syy "
                      "/ @regr_sxx)")},
        {.name = "regr_sxx",
         .kind = kAggregate,
         .usage = "regr_sxx(y, x)",
         .help = "The sum of the squared distances of x from its mean.",
         .examples = {{"regr_sxx(2 * x, x) FROM (SELECT explode(array(1, 5)) AS x) t", "8.0"}},
         .bind = Of(2, [](const Moments& m) { return MaybeDouble(m.xx); }),
         .spark = SameName},
        {.name = "regr_syy",
         .kind = kAggregate,
         .usage = "regr_syy(y, x)",
         .help = "The sum of the squared distances of y from its mean.",
         .examples = {{"regr_syy(2 * x, x) FROM (SELECT explode(array(1, 5)) AS x) t", "32.0"}},
         .bind = Of(2, [](const Moments& m) { return MaybeDouble(m.yy); }),
         .spark = SameName},
        {.name = "regr_sxy",
         .kind = kAggregate,
         .usage = "regr_sxy(y, x)",
         .help = "The sum of the products of the distances of x and y from their means.",
         .examples = {{"regr_sxy(2 * x, x) FROM (SELECT explode(array(1, 5)) AS x) t", "16.0"}},
         .bind = Of(2, [](const Moments& m) { return MaybeDouble(m.xy); }),
         .spark = SameName},
        {.name = "regr_avgx",
         .kind = kAggregate,
         .usage = "regr_avgx(y, x)",
         .help = "The mean of x over the rows that have both.",
         .examples = {{"regr_avgx(nullif(x, 9), x) FROM (SELECT explode(array(1, 5, 9)) AS x) t",
                       "3.0"}},
         .bind = MeanOfPairs(1),
         .spark = SpellMeanOfPairs},
        {.name = "regr_avgy",
         .kind = kAggregate,
         .usage = "regr_avgy(y, x)",
         .help = "The mean of y over the rows that have both.",
         .examples = {{"regr_avgy(2 * x, x) FROM (SELECT explode(array(1, 5)) AS x) t", "6.0"}},
         .bind = MeanOfPairs(0),
         .spark = SpellMeanOfPairs},
        {.name = "regr_count",
         .kind = kAggregate,
         .usage = "regr_count(y, x)",
         .help = "The number of rows in which neither is NULL.",
         .examples = {{"regr_count(nullif(x, 9), x) FROM (SELECT explode(array(1, 5, 9)) AS x) t",
                       "2"}},
         .bind = BindCountOfPairs,
         .spark = Sql("@count")},
    }};

}  // namespace
}  // namespace skep
