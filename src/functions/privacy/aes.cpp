#include <openssl/evp.h>

#include "functions/parameters.h"
#include "functions/privacy/libcrypto.h"
#include "functions/spark/forms.h"
#include "functions/text_buffer.h"

namespace skep {
namespace {

// AES in ECB mode with PKCS #5 padding, which is Java's default.
class Aes {
 public:
  explicit Aes(bool encrypts) : encrypts_(encrypts) {}
  Aes(const Aes& other) : Aes(other.encrypts_) {}

  std::optional<std::string_view> operator()(std::string_view input, std::string_view key) {
    if (key.size() != 16 && key.size() != 24 && key.size() != 32) return std::nullopt;
    if (!encrypts_ && input.empty()) return "";
    const bool new_key = key != key_;
    if (new_key) key_ = key;
    char* const start = buffer_.Start(input.size() + EVP_MAX_BLOCK_LENGTH);
    auto* const out = reinterpret_cast<unsigned char*>(start);
    int size = 0;
    int last = 0;
    const bool done =
        start_(context_.get(), new_key ? ciphers_[key.size() / 8 - 2] : nullptr, nullptr,
               new_key ? Unsigned(key) : nullptr, nullptr, encrypts_ ? 1 : 0) == 1 &&
        add_(context_.get(), out, &size, Unsigned(input), static_cast<int>(input.size())) == 1 &&
        finish_(context_.get(), out + size, &last) == 1;
    if (done) return buffer_.UpTo(start + size + last);
    key_.clear();
    return std::nullopt;
  }

 private:
  static const unsigned char* Unsigned(std::string_view bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
  }

  bool encrypts_;
  std::string key_;
  TextBuffer buffer_;
  std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context_{
      SKEP_CRYPTO(EVP_CIPHER_CTX_new)(), SKEP_CRYPTO(EVP_CIPHER_CTX_free)};
  const EVP_CIPHER* ciphers_[3] = {SKEP_CRYPTO(EVP_aes_128_ecb)(), SKEP_CRYPTO(EVP_aes_192_ecb)(),
                                   SKEP_CRYPTO(EVP_aes_256_ecb)()};
  decltype(&EVP_CipherInit_ex) start_ = SKEP_CRYPTO(EVP_CipherInit_ex);
  decltype(&EVP_CipherUpdate) add_ = SKEP_CRYPTO(EVP_CipherUpdate);
  decltype(&EVP_CipherFinal_ex) finish_ = SKEP_CRYPTO(EVP_CipherFinal_ex);
};

template <bool kEncrypts>
Binding BindAes(const CallSite& call) {
  RequireCount(call, 2, 2);
  return BindKernel(call, {parameter::kTextOrBinary}, TypeKind::Binary, RowKernel(Aes(kEncrypts)));
}

const FunctionFamily kCiphers(
    "Digests, ciphers and masks",
    {
        {.name = "aes_encrypt",
         .usage = "aes_encrypt(text, key)",
         .help = "A string or binary encrypted with AES, as a BINARY; NULL unless the key has 16, "
                 "24 or 32 bytes. The mode is ECB, so equal texts give equal results.",
         .examples = {{"base64(aes_encrypt('honey', 'sixteen byte key'))",
                       "h1SAcJc1RbubH9IyPlZSaA=="}},
         .bind = Costly(BindAes<true>),
         .spark = Sql("if(octet_length($1) IN (16, 24, 32), aes_encrypt($0, $1, 'ECB'), NULL)")},
        {.name = "aes_decrypt",
         .usage = "aes_decrypt(binary, key)",
         .help = "Undoes aes_encrypt; NULL if the key does not fit.",
         .examples = {{"aes_decrypt(unbase64('h1SAcJc1RbubH9IyPlZSaA=='), 'sixteen byte key')",
                       "honey"}},
         .bind = Costly(BindAes<false>),
         .spark =
             Sql("if(octet_length($1) IN (16, 24, 32), try_aes_decrypt($0, $1, 'ECB'), NULL)")},
    });

}  // namespace
}  // namespace skep
