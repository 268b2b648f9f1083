#pragma once

#include "functions/compiled_argument.h"
#include "functions/function.h"
#include "functions/text_buffer.h"
#include "types/date_pattern.h"

namespace skep {

// Prints times by patterns, in the zone of the epoch functions. A result is valid until the next.
class TimePrinter {
 public:
  explicit TimePrinter(const CallSite& call);

  // Throws for an invalid pattern.
  std::string_view Instant(int64_t seconds, std::string_view pattern);
  // None for an invalid pattern.
  std::optional<std::string_view> Local(Timestamp time, std::string_view pattern);

 private:
  struct Compiled {
    std::optional<DatePattern> pattern;
    bool shows_zone;
  };
  static Compiled Compile(std::string_view pattern);
  std::string_view Print(const DatePattern& pattern, SplitSeconds instant, TimeZone& zone);

  TimeZone zone_;
  TimeZone utc_ = TimeZone::Utc();
  CompiledArgument<Compiled> compiled_;
  TextBuffer buffer_;
};

// TimePrinter::Local in Spark SQL, by the pattern that is the call's argument `index`. If that is
// NULL and there is a `fallback`, by that.
std::string SparkTimeText(const SparkCall& call, std::string_view time, size_t index,
                          std::string_view fallback = {});

}  // namespace skep
