#include "base/spark_settings.h"

#include "base/settings.h"
#include "base/strings.h"

namespace skep {

bool UsesSpark(const Settings& settings) {
  return !settings.Text(kSparkUrlKey).empty() &&
         EqualsIgnoringCase(settings.Text("hive.execution.engine"), "spark");
}

// All that follows is hidden too, since a mistyped password may hold any separator.
std::string ShownValue(std::string_view key, std::string_view value) {
  constexpr std::string_view kPassword = "password=";
  const size_t at = key.ends_with(kSparkUrlKey) ? Lower(value).find(kPassword) : std::string::npos;
  if (at == std::string::npos) return std::string(value);
  return std::string(value.substr(0, at + kPassword.size())) + "****";
}

}  // namespace skep
