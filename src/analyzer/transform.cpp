// TRANSFORM, MAP and REDUCE.

#include <unordered_set>

#include "analyzer/query.h"
#include "analyzer/row_format.h"
#include "base/confinement.h"
#include "base/format.h"
#include "base/settings.h"
#include "base/strings.h"
#include "catalog/storage_formats.h"

namespace skep {
namespace {

// Without a ROW FORMAT, a script's fields are separated by tabs, and go through this serde.
StorageFormat ScriptFormat(const std::optional<ast::RowFormat>& clause, const char* usual_serde,
                           const Settings& settings) {
  // Escaping turns ^A into a tab.
  const char* separator = settings.Flag("hive.transform.escape.input") ? "\1" : "\t";
  StorageFormat format = TextFormat();
  ApplyRowFormat(
      clause.value_or(ast::RowFormat{.serde = usual_serde, .fields_terminator = separator}),
      format);
  return format;
}

void RequireTextRecords(const std::string& java_class, Span span) {
  if (java_class.empty() || java_class.ends_with(".TextRecordReader") ||
      java_class.ends_with(".TextRecordWriter")) {
    return;
  }
  throw Error(ErrorCode::Unsupported,
              Format("TRANSFORM reads and writes only lines of text, not {}", java_class), span);
}

}  // namespace

QueryResult PlanTransform(const ast::Transform& transform, PlanPtr input,
                          const Analysis& analysis) {
  RequireUnconfined(analysis.settings(), "run programs", transform.span);
  RequireTextRecords(transform.record_reader, transform.span);
  RequireTextRecords(transform.record_writer, transform.span);
  std::vector<ast::Transform::Column> columns = transform.columns;
  if (columns.empty()) columns = {{{"key"}}, {{"value"}}};
  QueryResult result;
  Schema output;
  std::unordered_set<std::string_view> names;
  for (const auto& [name, type] : columns) {
    if (!names.insert(name.text).second) {
      throw Error(ErrorCode::Semantic, Format("AS names {} twice", Quoted(name.text)), name.span);
    }
    output.push_back(analysis.NewColumn(type, name.text));
    result.columns.push_back({name.text, name.text});
  }
  result.plan = MakePlan(
      Transform{transform.command,
                ScriptFormat(transform.input_format, serde::kDelimitedJson, analysis.settings()),
                ScriptFormat(transform.output_format, serde::kLazySimple, analysis.settings()),
                transform.columns.empty()},
      {std::move(input)}, std::move(output));
  return result;
}

}  // namespace skep
