#include "server/secrets.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <unistd.h>

#include <map>
#include <semaphore>

#include "base/error.h"
#include "base/format.h"
#include "base/strings.h"
#include "storage/whole_file.h"
#include "syntax/script.h"

namespace skep::server {
namespace {

constexpr size_t kSaltBytes = 16;
constexpr size_t kHashBytes = 32;

struct Entry {
  std::string salt;
  std::string hash;
};

std::string Hash(std::string_view password, std::string_view salt) {
  constexpr uint64_t kCost = 1 << 15;
  constexpr uint64_t kBlockSize = 8;
  constexpr uint64_t kMaxMemory = 64 << 20;
  // Each takes 32 MB, however many strangers knock at once.
  static std::counting_semaphore<> turns(2);
  std::string hash(kHashBytes, '\0');
  turns.acquire();
  const int succeeded = EVP_PBE_scrypt(password.data(), password.size(),
                                       reinterpret_cast<const unsigned char*>(salt.data()),
                                       salt.size(), kCost, kBlockSize, 1, kMaxMemory,
                                       reinterpret_cast<unsigned char*>(hash.data()), hash.size());
  turns.release();
  if (succeeded != 1) throw Error(ErrorCode::Execution, "cannot hash a password");
  return Hexadecimal(hash);
}

std::map<std::string, Entry, std::less<>> ReadEntries(const std::string& path) {
  const std::string text = DecodeScript(ReadFile(path));
  std::map<std::string, Entry, std::less<>> entries;
  size_t number = 0;
  for (const std::string_view line : Split(text, '\n')) {
    ++number;
    if (Trim(line).empty() || line.starts_with('#')) continue;
    const std::vector<std::string_view> parts = Split(Trim(line), ':');
    if (parts.size() != 4 || parts[1] != "scrypt" || parts[3].size() != 2 * kHashBytes) {
      throw Error(ErrorCode::Ddl, Format("{}:{} is not a hashed password", path, number), {},
                  "make each line with `hiveserver2 --hash-password NAME`");
    }
    entries[std::string(parts[0])] = {std::string(parts[2]), std::string(parts[3])};
  }
  return entries;
}

}  // namespace

std::string RandomBytes(size_t count) {
  std::string bytes(count, '\0');
  if (getentropy(bytes.data(), count) != 0) throw SystemError("get", "random bytes");
  return bytes;
}

std::string Hexadecimal(std::string_view bytes) {
  std::string digits;
  for (const unsigned char byte : bytes) digits += Format("{:02x}", byte);
  return digits;
}

bool SecretsMatch(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

std::string PasswordLine(std::string_view user, std::string_view password) {
  if (user.empty() || user.starts_with('#') ||
      user.find_first_of(": \t\r\n") != std::string_view::npos) {
    throw Error(ErrorCode::Ddl, Format("{} cannot be the name of a user", Quoted(user)));
  }
  if (password.empty()) throw Error(ErrorCode::Ddl, "the password is empty");
  const std::string salt = Hexadecimal(RandomBytes(kSaltBytes));
  return Format("{}:scrypt:{}:{}", user, salt, Hash(password, salt));
}

void CheckPasswordFile(const std::string& path) {
  if (ReadEntries(path).empty()) throw Error(ErrorCode::Ddl, Format("{} names no user", path));
}

bool PasswordMatches(const std::string& path, std::string_view user, std::string_view password) {
  const auto entries = ReadEntries(path);
  const auto found = entries.find(user);
  const Entry entry = found != entries.end() ? found->second : Entry{.salt = "nobody"};
  return SecretsMatch(Hash(password, entry.salt), entry.hash);
}

}  // namespace skep::server
