// OpenCSVSerde, with the quirks of opencsv 2.3. A row is one line, even inside quotes.

#include <algorithm>

#include "base/error.h"
#include "base/format.h"
#include "base/strings.h"
#include "formats/row_encoder.h"
#include "formats/text/csv_syntax.h"
#include "formats/text/delimited_fields.h"
#include "formats/text/line_blocks.h"
#include "formats/text/serdes.h"
#include "formats/text/splitting_decoder.h"
#include "types/value_text.h"

namespace skep {
namespace {

std::string FirstCharacter(const FileFormat& format, std::string_view key, char fallback) {
  const std::string_view text = format.Property(key).value_or("");
  if (text.empty()) return {fallback};
  size_t size = 1;
  while (size < text.size() && (text[size] & 0xC0) == 0x80) ++size;
  return std::string(text.substr(0, size));
}

char AsciiCharacter(const FileFormat& format, std::string_view key) {
  const std::string character = FirstCharacter(format, key, '"');
  if (character.size() == 1) return character[0];
  throw Error(ErrorCode::Unsupported, Format("skep takes only an ASCII character as {}", key));
}

class CsvDecoder final : public SplittingDecoder {
 public:
  CsvDecoder(const FileFormat& format, size_t width)
      : SplittingDecoder(width), syntax_(format, Access::Read), values_(format, {}) {}

 private:
  const char* FieldText(const Records& records) override {
    unquoted_.Clear();
    return unquoted_.Room(records.Rest(records.count - 1).end() - records.Rest(0).begin);
  }

  void Split(const char* text, Extent record, std::span<Extent> fields) override {
    const std::string_view line = record.In(text);
    if (line.empty()) return;
    size_t at = 0;
    for (size_t i = 0; i < fields.size() && at <= line.size(); ++i) {
      fields[i] = TakeField(line, at);
      at += syntax_.separator.size();
    }
  }

  bool SeparatorAt(std::string_view line, size_t at) const {
    return line[at] == syntax_.separator[0] && line.substr(at).starts_with(syntax_.separator);
  }

  // A quote in the midst of a field is kept, though it also opens or closes a quoted part.
  bool IsInnerQuote(std::string_view line, size_t at) const {
    return at > 2 && at + 1 < line.size() && !line.substr(0, at).ends_with(syntax_.separator) &&
           !SeparatorAt(line, at + 1);
  }

  // Leaves `at` on the separator or the line's end. Missing if a quote is left open.
  Extent TakeField(std::string_view line, size_t& at) {
    const char quote = syntax_.quote;
    const char escape = syntax_.escape;
    char* const first = unquoted_.data() + unquoted_.size();
    char* out = first;
    bool quoted = false;
    bool begun = false;
    for (; at < line.size(); ++at) {
      const char byte = line[at];
      if (byte != quote && byte != escape) [[likely]] {
        if (!quoted && SeparatorAt(line, at)) break;
        *out++ = byte;
        begun = true;
        continue;
      }
      const bool may_escape = (quoted || begun) && at + 1 < line.size();
      if (may_escape && (line[at + 1] == quote || (byte == escape && line[at + 1] == escape))) {
        *out++ = line[++at];
      } else if (byte != escape) {
        quoted = !quoted;
        if (IsInnerQuote(line, at)) {
          const bool after_blanks = out != first && Trim(std::string_view(first, out)).empty();
          *out++ = byte;
          if (after_blanks) out = first;
        }
      }
      if (byte != escape) begun = !begun;
    }
    if (quoted) return {};
    unquoted_.SetEnd(out);
    return {static_cast<uint32_t>(first - unquoted_.data()), static_cast<uint32_t>(out - first)};
  }

  FieldDecoder& values() override { return values_; }

  CsvSyntax syntax_;
  DelimitedFields values_;
  ByteBuffer unquoted_;
};

// Quotes every value. NULL is an empty field, so it reads back as an empty string.
class CsvEncoder final : public RowEncoder {
 public:
  explicit CsvEncoder(const FileFormat& format)
      : columns_(format.columns),
        syntax_(format, Access::Write),
        checks_(format.container == Container::Lines && format.ChecksText()) {}

  void StartBatch(const Batch& batch) override { batch_ = batch; }

  void Encode(Selection rows, ByteBuffer& out) override {
    for (size_t i = 0; i < rows.size; ++i) {
      for (size_t column = 0; column < columns_.size(); ++column) {
        if (column > 0) out.Append(syntax_.separator);
        const Cell cell = batch_.columns[column][rows[i]];
        if (!cell.IsNull()) AppendQuoted(cell, column, out);
      }
      out.Append('\n');
    }
  }

 private:
  void AppendQuoted(Cell cell, size_t column, ByteBuffer& out) {
    text_.clear();
    AppendDisplayed(cell, text_);
    if (checks_ && std::ranges::any_of(text_, IsLineEnd)) RefuseLineEnd(column);
    char* next = out.Room(2 * text_.size() + 2);
    *next++ = syntax_.quote;
    for (const char byte : text_) {
      if (byte == syntax_.quote || byte == syntax_.escape) *next++ = syntax_.escape;
      *next++ = byte;
    }
    *next++ = syntax_.quote;
    out.SetEnd(next);
  }

  [[noreturn]] void RefuseLineEnd(size_t column) const {
    throw Error(ErrorCode::Execution,
                Format("a value of column {} holds a line break, which would split its row in two",
                       Quoted(columns_[column].name)),
                {}, "remove it with regexp_replace, or use a table that is STORED AS ORC");
  }

  const std::vector<Field>& columns_;
  CsvSyntax syntax_;
  bool checks_;
  Batch batch_;
  std::string text_;
};

}  // namespace

CsvSyntax::CsvSyntax(const FileFormat& format, Access access)
    : separator(FirstCharacter(format, "separatorChar", ',')),
      quote(AsciiCharacter(format, "quoteChar")),
      escape(AsciiCharacter(format, "escapeChar")) {
  if (access == Access::Read && escape == '"') escape = '\\';  // Reading has another default.
}

std::unique_ptr<RecordDecoder> MakeCsvDecoder(const FileFormat& format, size_t width) {
  return std::make_unique<CsvDecoder>(format, width);
}

std::unique_ptr<RowEncoder> MakeCsvEncoder(const FileFormat& format) {
  return std::make_unique<CsvEncoder>(format);
}

}  // namespace skep
