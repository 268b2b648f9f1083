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
  if (!key.ends_with(kSparkUrlKey)) return std::string(value);
  const bool has_login_before_host = value.substr(0, value.find(';')).find('@') != value.npos;
  const std::string_view start = has_login_before_host ? "//" : "password=";
  const size_t at = Lower(value).find(start);
  if (at == std::string::npos) return std::string(value);
  return std::string(value.substr(0, at + start.size())) + "****";
}

}  // namespace skep
