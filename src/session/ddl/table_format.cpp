#include "session/ddl/table_format.h"

#include "analyzer/row_format.h"
#include "base/format.h"
#include "base/strings.h"
#include "catalog/storage_formats.h"
#include "formats/table_sink.h"

namespace skep {
namespace {

// Hive stores its own output formats in place of those that they wrap.
std::string HiveOutputFormat(const std::string& name) {
  if (name == "org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat" ||
      name == "org.apache.hadoop.mapred.TextOutputFormat") {
    return output_format::kText;
  }
  return name == "org.apache.hadoop.mapred.SequenceFileOutputFormat" ? output_format::kSequenceFile
                                                                     : name;
}

void CheckFormatClass(const std::string& name, std::string_view role) {
  if (name.ends_with(role) &&
      (name.starts_with("org.apache.hadoop.") || name.starts_with("com.hadoop.") ||
       name.starts_with("parquet.hive."))) {
    return;
  }
  throw Error(ErrorCode::Unsupported, Format("skep has no {} named {}", role, Quoted(name)));
}

}  // namespace

StorageFormat NamedFormat(std::string_view name, Span span, const Settings& settings) {
  if (auto format = FindStorageFormat(name)) {
    if (format->serde == serde::kLazySimple) format->serde = settings.Text("hive.default.serde");
    if (format->input_format == input_format::kRcFile)
      format->serde = settings.Text("hive.default.rcfile.serde");
    return *format;
  }
  const std::vector<std::string> names = StorageFormatNames();
  const std::string guess = DidYouMean(Upper(name), names);
  throw Error(ErrorCode::Semantic, "unknown file format " + Quoted(name), span,
              guess.empty() ? "the formats are " + Joined(names, ", ") : guess);
}

StorageFormat ApplyFormatClauses(StorageFormat fallback, const std::optional<ast::RowFormat>& rows,
                                 const std::optional<ast::FileFormat>& files,
                                 const Settings& settings) {
  StorageFormat format = std::move(fallback);
  if (files) {
    Properties kept = std::move(format.serde_properties);
    format = files->name.empty()
                 ? StorageFormat{std::string(settings.Text("hive.default.serde")),
                                 files->input_format, HiveOutputFormat(files->output_format)}
                 : NamedFormat(files->name, files->span, settings);
    format.serde_properties = std::move(kept);
  }
  if (rows) ApplyRowFormat(*rows, format);
  format.serde_properties.emplace("serialization.format", "1");
  CheckClasses(format);
  return format;
}

void CheckClasses(const StorageFormat& format) {
  // A table in a format that skep lacks can be declared, though not read or written.
  CheckFormatClass(format.input_format, "InputFormat");
  CheckFormatClass(format.output_format, "OutputFormat");
  if (!IsHiveSerde(format.serde)) CheckWritable(format);
}

}  // namespace skep
