#include <algorithm>
#include <array>
#include <unordered_map>

#include "functions/parameters.h"
#include "functions/spark/forms.h"
#include "functions/text_buffer.h"
#include "types/utf8.h"

namespace skep {
namespace {

using parameter::kPrinted;

struct Replace {
  std::string_view operator()(std::string_view text, std::string_view sought,
                              std::string_view replacement) {
    size_t at = text.find(sought);
    if (at == std::string_view::npos) return text;
    buffer.Start();
    size_t copied = 0;
    while (at != std::string_view::npos) {
      buffer.Append(text.substr(copied, at - copied));
      buffer.Append(replacement);
      copied = at + sought.size();
      // As in Java, an empty string is found before each character and at the end.
      at = text.find(sought, sought.empty() ? utf8::Next(text, at) : copied);
    }
    buffer.Append(text.substr(copied));
    return buffer.view();
  }

  TextBuffer buffer;
};

class Translate {
 public:
  std::string_view operator()(std::string_view text, std::string_view from, std::string_view to) {
    if (from != from_ || to != to_) Learn(from, to);
    if (from.empty()) return text;
    if (all_ascii_) {
      char* out = buffer_.Start(text.size());
      for (const char byte : text) {
        const int16_t becomes = bytes_[static_cast<uint8_t>(byte)];
        *out = static_cast<char>(becomes);
        out += becomes != kDropped ? 1 : 0;
      }
      return buffer_.UpTo(out);
    }
    buffer_.Start();
    for (size_t at = 0; at < text.size();) {
      const size_t start = at;
      const auto entry = characters_.find(utf8::Decode(text, at));
      buffer_.Append(entry == characters_.end() ? text.substr(start, at - start) : entry->second);
    }
    return buffer_.view();
  }

 private:
  static constexpr int16_t kDropped = -1;

  void Learn(std::string_view from, std::string_view to) {
    from_ = from;
    to_ = to;
    characters_.clear();
    for (size_t at = 0; at < from.size();) {
      const std::string_view becomes = utf8::Prefix(to, 1);
      to.remove_prefix(becomes.size());
      characters_.emplace(utf8::Decode(from, at), becomes);
    }
    all_ascii_ = utf8::IsAscii(from_) && utf8::IsAscii(to_);
    if (!all_ascii_) return;
    for (int16_t byte = 0; byte < 256; ++byte) bytes_[byte] = byte;
    for (const auto& [c, becomes] : characters_)
      bytes_[c] = becomes.empty() ? kDropped : int16_t{becomes[0]};
  }

  std::string from_;
  std::string to_;
  bool all_ascii_ = false;
  std::array<int16_t, 256> bytes_{};
  std::unordered_map<char32_t, std::string> characters_;
  TextBuffer buffer_;
};

const FunctionFamily kReplacing(
    "Strings",
    {
        {.name = "replace",
         .usage = "replace(text, sought, replacement)",
         .help = "The text with every occurrence of sought, which is not a pattern, replaced.",
         .examples = {{"replace('1.2.3', '.', '::')", "1::2::3"}},
         .bind = Taking({kPrinted, kPrinted, kPrinted}, TypeKind::String, RowKernel(Replace())),
         .spark = SqlOnText("if($1 = '', hive_UDFReplace($*), replace($*))")},
        {.name = "translate",
         .usage = "translate(text, from, to)",
         .help = "The text with each character of from replaced by the one at the same place in "
                 "to, or dropped if to is too short.",
         .examples = {{"translate('[a,b]', ',[]', ';')", "a;b"},
                      {"translate('一二三', '三一', '31')", "1二3"}},
         .bind = Taking({parameter::kText, parameter::kText, parameter::kText}, TypeKind::String,
                        RowKernel(Translate())),
         .spark = SameName},
    });

}  // namespace
}  // namespace skep
