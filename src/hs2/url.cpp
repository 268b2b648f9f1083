#include "hs2/url.h"

#include <charconv>

#include "base/error.h"
#include "base/format.h"
#include "base/strings.h"

namespace skep::hs2 {
namespace {

using Pairs = std::map<std::string, std::string>;

// Messages never repeat the URL, which may hold a password.
Error BadUrl(std::string_view reason) {
  return {ErrorCode::Execution,
          Format("bad JDBC URL: {}", reason),
          {},
          "write it like jdbc:hive2://localhost:10000/default"};
}

// Removes the separator and what follows it, and returns the latter.
std::string_view CutTail(std::string_view& text, char separator) {
  const size_t at = text.find(separator);
  if (at == std::string_view::npos) return {};
  const std::string_view tail = text.substr(at + 1);
  text = text.substr(0, at);
  return tail;
}

Pairs ParsePairs(std::string_view text) {
  Pairs pairs;
  for (std::string_view key : Split(text, ';')) {
    const std::string_view value = CutTail(key, '=');
    if (!key.empty()) pairs[std::string(key)] = value;
  }
  return pairs;
}

void ParseAddress(std::string_view address, Url& url) {
  if (address.find('@') != std::string_view::npos)
    throw BadUrl("a login goes in ;user=NAME;password=WORD");
  if (address.find(',') != std::string_view::npos) throw BadUrl("it names several hosts");
  std::string_view port;
  if (address.starts_with('[')) {
    port = CutTail(address, ']');
    port.remove_prefix(port.starts_with(':') ? 1 : 0);
    address.remove_prefix(1);
  } else {
    port = CutTail(address, ':');
  }
  url.host = address;
  if (port.empty()) return;
  const auto [end, fault] = std::from_chars(port.begin(), port.end(), url.port);
  if (fault != std::errc() || end != port.end() || url.port < 1 || url.port > 65535) {
    throw BadUrl(Format("{} is not a port", Quoted(port)));
  }
  if (address.empty()) throw BadUrl("it has a port but no host");
}

int ParseSeconds(std::string_view text) {
  uint16_t seconds = 0;
  const auto [end, fault] = std::from_chars(text.begin(), text.end(), seconds);
  if (fault == std::errc() && end == text.end()) return seconds;
  throw BadUrl("socketTimeout takes a number of seconds, up to 65535");
}

void ApplyOption(const std::string& key, const std::string& value, Url& url) {
  const std::string word = Lower(value);
  if (key == "user") url.user = value;
  if (key == "password") url.password = value;
  if (key == "ssl") url.uses_tls = word == "true";
  if (key == "sslTrustStore") url.trusted_certificates = value;
  if (key == "socketTimeout") url.timeout_seconds = ParseSeconds(value);
  if (key == "auth") url.uses_sasl = word != "nosasl";
  if (key == "principal" || key == "serviceDiscoveryMode" || key == "initFile" ||
      (key == "transportMode" && word != "binary") || (key == "twoWay" && word == "true") ||
      (key == "auth" && (word == "kerberos" || word == "delegationtoken"))) {
    throw Error(ErrorCode::Unsupported, Format("skep's client does not support {}={}", key, value));
  }
}

}  // namespace

Url ParseUrl(std::string_view text) {
  constexpr std::string_view kScheme = "jdbc:hive2://";
  if (!text.starts_with(kScheme)) throw BadUrl(Format("it does not start with {}", kScheme));
  text.remove_prefix(kScheme.size());
  Url url;
  url.variables = ParsePairs(CutTail(text, '#'));
  url.settings = ParsePairs(CutTail(text, '?'));
  for (const auto& [key, value] : ParsePairs(CutTail(text, ';'))) ApplyOption(key, value, url);
  if (const std::string_view database = CutTail(text, '/'); !database.empty()) {
    url.database = database;
  }
  ParseAddress(text, url);
  return url;
}

}  // namespace skep::hs2
