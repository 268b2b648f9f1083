#pragma once

#include <string>
#include <string_view>

namespace skep {

class Settings;

inline constexpr std::string_view kSparkUrlKey = "skep.spark.url";

// Old scripts set hive.execution.engine=spark too, so only a URL makes that mean a cluster.
bool UsesSpark(const Settings& settings);

// A setting's value as anyone may see it: with stars for the password in Spark's URL.
std::string ShownValue(std::string_view key, std::string_view value);

}  // namespace skep
