#pragma once

#include <map>
#include <string>
#include <string_view>

namespace skep::hs2 {

// jdbc:hive2://HOST:PORT/DATABASE;OPTION=VALUE;...?SETTING=VALUE;...#VARIABLE=VALUE;...
struct Url {
  std::string host;  // Empty asks for a server inside this process.
  int port = 10000;
  std::string database = "default";
  std::string user;
  std::string password;
  bool uses_sasl = true;             // Unless auth=noSasl.
  bool uses_tls = false;             // ssl=true
  std::string trusted_certificates;  // sslTrustStore, a PEM file. Empty: the system's.
  int timeout_seconds = 0;           // socketTimeout: the longest wait for a reply. 0: for ever.
  std::map<std::string, std::string> settings;
  std::map<std::string, std::string> variables;
};

// Refuses what the client cannot do: Kerberos, HTTP and ZooKeeper.
Url ParseUrl(std::string_view text);

}  // namespace skep::hs2
