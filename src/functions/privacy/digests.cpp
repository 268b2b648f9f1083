#include "functions/privacy/digests.h"

// The EVP interface that replaces these functions costs more than the digest of a short string.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/md5.h>
#include <openssl/sha.h>
#include <zlib-ng.h>

#include "functions/column_loops.h"
#include "functions/parameters.h"
#include "functions/privacy/libcrypto.h"
#include "functions/spark/forms.h"

namespace skep {
namespace {

using parameter::kPrinted;

template <typename State>
Kernel HexDigest(size_t size, int (*start)(State*), int (*add)(State*, const void*, size_t),
                 int (*finish)(unsigned char*, State*)) {
  return RowKernel(
      [=, hex = std::string(2 * size, '0')](std::string_view bytes) mutable -> std::string_view {
        State state;
        unsigned char digest[SHA512_DIGEST_LENGTH];
        start(&state);
        add(&state, bytes.data(), bytes.size());
        finish(digest, &state);
        char* out = hex.data();
        for (const unsigned char byte : std::span(digest, size)) {
          *out++ = "0123456789abcdef"[byte >> 4];
          *out++ = "0123456789abcdef"[byte & 15];
        }
        return hex;
      });
}

#define SKEP_HEX_DIGEST(name, size) \
  HexDigest(size, SKEP_CRYPTO(name##_Init), SKEP_CRYPTO(name##_Update), SKEP_CRYPTO(name##_Final))

Binding BindMd5(const CallSite& call) {
  RequireCount(call, 1, 1);
  return BindKernel(call, {kPrinted}, TypeKind::String, SKEP_HEX_DIGEST(MD5, MD5_DIGEST_LENGTH));
}

Binding BindSha1(const CallSite& call) {
  RequireCount(call, 1, 1);
  return BindKernel(call, {kPrinted}, TypeKind::String, SKEP_HEX_DIGEST(SHA1, SHA_DIGEST_LENGTH));
}

Kernel Sha2Kernel(Int128 bits) {
  if (bits == 0 || bits == 256) return Sha256Kernel();
  if (bits == 224) return SKEP_HEX_DIGEST(SHA224, SHA224_DIGEST_LENGTH);
  if (bits == 384) return SKEP_HEX_DIGEST(SHA384, SHA384_DIGEST_LENGTH);
  return bits == 512 ? SKEP_HEX_DIGEST(SHA512, SHA512_DIGEST_LENGTH) : NullKernel;
}

Binding BindSha2(const CallSite& call) {
  RequireCount(call, 2, 2);
  const Value& bits = RequireConstant(call, 1);
  const bool given = call.args[1].type.IsIntegral() && !bits.IsNull();
  return BindKernel(call, {kPrinted, parameter::kInt}, TypeKind::String,
                    given ? Sha2Kernel(bits.integer()) : NullKernel);
}

int64_t Crc32(std::string_view bytes) {
  return static_cast<int64_t>(
      zng_crc32_z(0, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()));
}

const FunctionFamily kDigests(
    "Digests, ciphers and masks",
    {
        {.name = "md5",
         .usage = "md5(text)",
         .help = "The MD5 digest of a string or binary, in hexadecimal.",
         .examples = {{"md5('honey')", "b60eb83bf533eecf1bde65940925a981"}},
         .bind = Costly(BindMd5),
         .spark = SameName},
        {.name = "sha1",
         .aliases = {"sha"},
         .usage = "sha1(text)",
         .help = "The SHA-1 digest of a string or binary, in hexadecimal.",
         .examples = {{"sha1('honey')", "9d75342c103a050cfb09b05960bb95d6dc1335b6"}},
         .bind = Costly(BindSha1),
         .spark = SameName},
        {.name = "sha2",
         .usage = "sha2(text, bits)",
         .help = "The SHA-2 digest of 224, 256 (also written 0), 384 or 512 bits, in hexadecimal; "
                 "NULL for any other size.",
         .examples = {{"sha2('honey', 224)",
                       "f13509df7748da4564145a66d4f7e30313a4cf0be791d98c344301e8"},
                      {"sha2('honey', 128)", "NULL"}},
         .bind = Costly(BindSha2),
         .spark = SameName},
        {.name = "crc32",
         .usage = "crc32(text)",
         .help = "The CRC-32 checksum of a string or binary, as a BIGINT.",
         .examples = {{"crc32('honey')", "2134875284"}},
         .bind = Taking({kPrinted}, TypeKind::BigInt, RowKernel(Crc32)),
         .spark = SameName},
    });

}  // namespace

Kernel Sha256Kernel() { return SKEP_HEX_DIGEST(SHA256, SHA256_DIGEST_LENGTH); }

}  // namespace skep
