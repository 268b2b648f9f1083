// Spark reads a text file as lines, and SQL cuts them up: its CSV reader cannot tell an empty field
// from a missing one, and Hive's serdes would need a table in Spark's own metastore.

#include <algorithm>

#include "base/format.h"
#include "base/strings.h"
#include "engine/spark/file_reading.h"
#include "engine/spark/text_fields.h"
#include "formats/codec/file_stream.h"
#include "formats/malformed.h"
#include "formats/signature.h"
#include "formats/text/delimited_syntax.h"
#include "formats/text/header_line.h"
#include "formats/text/line_blocks.h"
#include "formats/text/line_source.h"
#include "functions/spark/dialect.h"

namespace skep::spark {
namespace {

// What skep.text.checks does at the start of a file.
bool StartsWithColumnNames(const DataFile& data, const Codec* codec, const FileFormat& format) {
  constexpr size_t kLongestHeader = 64 << 10;
  const auto file = OpenFile(data);
  const ByteBuffer bytes = ReadHead(*file, codec, kLongestHeader);
  std::string_view head = bytes.view();
  if (head.starts_with(kByteOrderMark)) head.remove_prefix(kByteOrderMark.size());
  RefuseUnlessText(head, *file);
  return HasTypedColumn(format) && MatchHeader(TakeLine(head), format) == Header::InOrder;
}

// The relation of the lines that are rows.
Sql RowLines(const Sql& view, uint64_t header_lines, const WantedColumns& wanted, Job& job) {
  const FileFormat& format = wanted.format;
  const uint64_t footer_lines = format.Count("skip.footer.line.count", 0);
  Sql lines = wanted.is_numbered || header_lines + footer_lines > 0 ? Numbered(view) : view;
  std::vector<Sql> conditions;
  if (header_lines > 0) {
    // The low bits of the number count the rows of a task.
    constexpr int64_t kRowBits = (int64_t{1} << 33) - 1;
    job.needs_task_per_split = true;
    conditions.push_back(
        Format("({} > 0 OR ({} & {}) >= {})", kSplitStart, kRowNumber, kRowBits, header_lines));
  }
  if (footer_lines > 0) {
    lines = Format(
        "(SELECT *, lead(true, {}) OVER (PARTITION BY skep_file ORDER BY {}, {}) AS skep_body FROM "
        "(SELECT *, input_file_name() AS skep_file FROM {}))",
        footer_lines, kSplitStart, kRowNumber, lines);
    conditions.emplace_back("skep_body");
  }
  if (format.ChecksText() && format.columns.size() > 1) {
    conditions.emplace_back(FieldDelimiter(format).starts_with(' ') ? "value <> ''"
                                                                    : "ltrim(value) <> ''");
  }
  return conditions.empty() ? lines : Format("{} WHERE {}", lines, Joined(conditions, " AND "));
}

LineDecoding DecodeLine(const Sql& line, const WantedColumns& wanted) {
  switch (wanted.format.serde) {
    case Serde::Csv:
      return DecodeCsv(line, wanted);
    case Serde::Regex:
      return DecodeRegex(line, wanted);
    case Serde::Json:
      return DecodeJson(line, wanted);
    default:
      return DecodeDelimited(line, wanted);
  }
}

}  // namespace

FileReading ExamineText(const DataFile& file, const WantedColumns& wanted) {
  const FileFormat& format = wanted.format;
  const std::string table = Quoted(wanted.table.FullName());
  const Codec* codec = CodecOfFile(file.path);
  if (codec == &kLzopCodec) throw NotOnSpark(Format("reading the LZO files of {}", table));
  if (!RecordTerminator(format).empty()) {
    throw NotOnSpark(Format("reading {} with textinputformat.record.delimiter", table));
  }
  FileReading reading{{"text", {{"value", TypeKind::String}}},
                      codec != nullptr ? std::string(codec->extension) : "",
                      format.Count("skip.header.line.count", 0)};
  if (reading.header_lines == 0 && format.ChecksText() &&
      NamingFile("read", file.path, [&] { return StartsWithColumnNames(file, codec, format); })) {
    format.notify(kSkippedHeaderNotice);
    reading.header_lines = 1;
  }
  return reading;
}

DecodedRows DecodeText(const Sql& view, uint64_t header_lines, const WantedColumns& wanted,
                       Job& job) {
  const Sql lines = RowLines(view, header_lines, wanted, job);
  if (wanted.columns.empty()) return {Format("(SELECT * FROM {})", lines)};
  const Sql kept =
      wanted.is_numbered ? Format("{}, {}, {}", kPart, kSplitStart, kRowNumber) : Sql(kPart);
  const LineDecoding decoding = DecodeLine("value", wanted);
  DecodedRows rows;
  for (const size_t column : wanted.columns) rows.values.push_back(Format("skep_{}", column));
  // No filter passes a generator. One that did would cut the line again for each use of a column.
  rows.relation =
      Format("(SELECT {0}, inline(array(struct({1}))) AS ({2}) FROM (SELECT {0}, {3} FROM {4}))",
             kept, Joined(decoding.values, ", "), Joined(rows.values, ", "),
             Joined(decoding.pieces, ", "), lines);
  return rows;
}

}  // namespace skep::spark
