#include "functions/strings/encodings.h"

#include <simdutf.h>

#include "base/format.h"
#include "base/strings.h"
#include "functions/compiled_argument.h"
#include "functions/parameters.h"
#include "functions/spark/forms.h"
#include "functions/text_buffer.h"
#include "types/coercion.h"
#include "types/number_text.h"
#include "types/utf8.h"

namespace skep {
namespace {

using parameter::kText;
using parameter::kTextOrBinary;

int32_t FirstByte(std::string_view text) { return text.empty() ? 0 : static_cast<int8_t>(text[0]); }

StringRef Latin1Character(Cell cell) {
  const int64_t number =
      cell.type().IsFloating() ? SaturatingCast<int64_t>(cell.Real()) : cell.As<int64_t>();
  std::string text;
  if (cell.type().IsFloating() ? !(cell.Real() < 0) : number >= 0) utf8::Append(number % 256, text);
  return StringRef(text);  // Short enough to be held whole.
}

Binding BindChr(const CallSite& call) {
  RequireCount(call, 1, 1);
  const Type& type = call.args[0].type;
  if (!ImplicitlyConvertible(type, TypeKind::Double)) RefuseArgument(call, 0, "a number");
  return {{type.IsIntegral() ? TypeKind::BigInt : TypeKind::Double},
          TypeKind::String,
          RowKernel(Latin1Character)};
}

template <bool kEncodes>
struct Transcode {
  std::string_view operator()(std::string_view input, std::string_view name) {
    Charset& charset = charsets.Get(name, CharsetNamed);
    output.clear();
    if (kEncodes ? charset.Encode(input, output) : charset.Decode(input, output)) return output;
    throw Error(ErrorCode::Execution,
                kEncodes
                    ? Format("{} cannot be written in {}", Quoted(utf8::Prefix(input, 40)), name)
                    : Format("a binary value of {} bytes is not valid {}", input.size(), name));
  }

  CompiledArgument<Charset> charsets;
  std::string output;
};

struct ToBase64 {
  std::string_view operator()(std::string_view bytes) {
    char* const start = buffer.Start(simdutf::base64_length_from_binary(bytes.size()));
    return buffer.UpTo(start + simdutf::binary_to_base64(bytes.data(), bytes.size(), start));
  }

  TextBuffer buffer;
};

// As Hive does, takes the URL-safe alphabet too, skips other characters, and stops at the first
// '='.
struct FromBase64 {
  std::string_view operator()(std::string_view text) {
    text = text.substr(0, text.find('='));
    char* const start = buffer.Start(text.size());
    const simdutf::full_result result =
        simdutf::get_active_implementation()->base64_to_binary_details(
            text.data(), text.size(), start, simdutf::base64_default_or_url_accept_garbage);
    return buffer.UpTo(start + result.output_count);
  }

  TextBuffer buffer;
};

const FunctionFamily kEncodings(
    "Strings",
    {
        {.name = "ascii",
         .usage = "ascii(text)",
         .help = "The first byte of the text, which is negative beyond ASCII; 0 for an empty text.",
         .examples = {{"ascii('Bee')", "66"}},
         .bind = Taking({parameter::kPrinted}, TypeKind::Int, RowKernel(FirstByte)),
         .spark = SqlOnText("hive_UDFAscii($0)")},
        {.name = "chr",
         .usage = "chr(number)",
         .help = "The character whose code is the number modulo 256; empty for a negative number.",
         .examples = {{"chr(66)", "B"}, {"chr(256 + 233)", "é"}},
         .bind = BindChr,
         .spark = Sql("if($0 < 0, '', chr(bigint($0)))")},
        {.name = "encode",
         .usage = "encode(text, charset)",
         .help = "The text's bytes in an encoding such as 'GBK' or 'UTF-16LE', as a BINARY. Fails "
                 "if it lacks a character.",
         .examples = {{"hex(encode('蜂', 'GBK'))", "B7E4"}},
         .bind = Taking({kText, kText}, TypeKind::Binary, RowKernel(Transcode<true>())),
         .spark = Sql("hive_GenericUDFEncode($*)")},
        {.name = "decode",
         .usage = "decode(binary, charset)",
         .help =
             "The text that the bytes stand for in an encoding. Fails if they are not valid in it.",
         .examples = {{"decode(unhex('B7E4'), 'GBK')", "蜂"}},
         .bind = Taking({kTextOrBinary, kText}, TypeKind::String, RowKernel(Transcode<false>())),
         .spark = Sql("hive_GenericUDFDecode(binary($0), $1)")},
        {.name = "base64",
         .usage = "base64(binary)",
         .help = "The bytes in Base64.",
         .examples = {{"base64(binary('honey'))", "aG9uZXk="}},
         .bind = Taking({kTextOrBinary}, TypeKind::String, RowKernel(ToBase64())),
         .spark = Sql(R"(replace(base64($0), '\r\n', ''))")},
        {.name = "unbase64",
         .usage = "unbase64(text)",
         .help = "The BINARY that a Base64 text stands for. Characters outside the alphabet are "
                 "skipped.",
         .examples = {{"unbase64('aG9u ZXk')", "honey"}},
         .bind = Taking({parameter::kPrinted}, TypeKind::Binary, RowKernel(FromBase64())),
         .spark = SqlOnText("hive_UDFUnbase64(substring_index($0, '=', 1))")},
    });

}  // namespace

Charset CharsetNamed(std::string_view name) {
  if (const std::optional<Charset> charset = Charset::Find(name)) return *charset;
  throw Error(ErrorCode::WrongArguments, Format("unknown charset {}", Quoted(name)));
}

}  // namespace skep
