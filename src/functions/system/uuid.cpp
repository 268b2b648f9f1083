#include <sys/random.h>

#include <array>

#include "functions/signature.h"
#include "functions/spark/forms.h"

namespace skep {
namespace {

constexpr size_t kChars = 36;

void FillRandomly(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = getrandom(bytes.data(), bytes.size(), 0);
    if (count < 0 && errno != EINTR) throw SystemError("read", "random bytes");
    if (count > 0) bytes = bytes.subspan(count);
  }
}

void UuidKernel(const Batch& args, Column& out) {
  std::vector<std::array<uint8_t, 16>> random(args.rows);
  FillRandomly(std::as_writable_bytes(std::span(random)));
  for (size_t row = 0; row < args.rows; ++row) {
    std::array<uint8_t, 16> bytes = random[row];
    bytes[6] = (bytes[6] & 0x0F) | 0x40;  // Version 4, which is random.
    bytes[8] = (bytes[8] & 0x3F) | 0x80;
    char* const text = out.arena().Allocate(kChars);
    char* next = text;
#pragma GCC unroll 16
    for (size_t i = 0; i < bytes.size(); ++i) {
      if (i == 4 || i == 6 || i == 8 || i == 10) *next++ = '-';
      *next++ = "0123456789abcdef"[bytes[i] >> 4];
      *next++ = "0123456789abcdef"[bytes[i] & 15];
    }
    out.BorrowBytes(row, {text, kChars});
  }
}

const FunctionFamily kUuid("Session and system",
                           {
                               {.name = "uuid",
                                .usage = "uuid()",
                                .help = "A new random UUID for each row, as a string.",
                                .examples = {{"length(uuid())", "36"}},
                                .bind =
                                    [](const CallSite& call) {
                                      RequireCount(call, 0, 0);
                                      return Binding{.result = TypeKind::String,
                                                     .kernel = UuidKernel};
                                    },
                                .spark = SameName,
                                .is_volatile = true},
                           });

}  // namespace
}  // namespace skep
