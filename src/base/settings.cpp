#include "base/settings.h"

#include <charconv>

#include "base/confinement.h"
#include "base/error.h"
#include "base/format.h"
#include "base/known_settings.h"
#include "base/strings.h"

namespace skep {
namespace {

const KnownSetting* FindKnown(std::string_view key) {
  for (const KnownSetting& setting : KnownSettings()) {
    if (setting.key == key) return &setting;
  }
  return nullptr;
}

int64_t ParseNumber(std::string_view key, std::string_view text) {
  int64_t number = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), number);
  if (failure != std::errc{} || end != text.end()) {
    throw Error(ErrorCode::Ddl, Format("{} takes a whole number, not '{}'", key, text));
  }
  // Elsewhere -1 often means no limit. For the trash it would mean that nothing is kept.
  if (number < 0 && key.starts_with("skep.")) {
    throw Error(ErrorCode::Ddl, Format("{} cannot be negative", key));
  }
  return number;
}

bool ParseFlag(std::string_view key, std::string_view text) {
  if (EqualsIgnoringCase(text, "true")) return true;
  if (EqualsIgnoringCase(text, "false")) return false;
  throw Error(ErrorCode::Ddl, Format("{} takes true or false, not '{}'", key, text));
}

}  // namespace

void Settings::Set(std::string_view key, std::string_view value) {
  RequireChangeable(*this, key);
  if (const KnownSetting* known = FindKnown(key)) {
    if (known->kind == SettingKind::Number) ParseNumber(key, value);
    if (known->kind == SettingKind::Flag) ParseFlag(key, value);
  }
  assigned_.insert_or_assign(std::string(key), std::string(value));
}

void Settings::Unset(std::string_view key) {
  RequireChangeable(*this, key);
  assigned_.erase(std::string(key));
}

std::optional<std::string_view> Settings::Find(std::string_view key) const {
  if (auto entry = assigned_.find(key); entry != assigned_.end()) return entry->second;
  if (const KnownSetting* known = FindKnown(key)) return known->default_value;
  return std::nullopt;
}

std::string_view Settings::Text(std::string_view key) const {
  if (auto value = Find(key)) return *value;
  throw Error(ErrorCode::Internal, Format("the setting {} has no default", key));
}

bool Settings::Flag(std::string_view key) const { return ParseFlag(key, Text(key)); }

int64_t Settings::Number(std::string_view key) const { return ParseNumber(key, Text(key)); }

}  // namespace skep
