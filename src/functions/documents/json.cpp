#include <algorithm>

#include "functions/documents/json_extractor.h"
#include "functions/documents/tuples.h"
#include "functions/parameters.h"
#include "functions/spark/forms.h"

namespace skep {
namespace {

JsonPath PathOfKey(std::string_view key) { return {JsonPath::Root::Object, {{std::string(key)}}}; }

// The first argument is the document and the rest are paths. The result is a STRING for one path,
// or a STRUCT of them.
class ExtractPaths {
 public:
  explicit ExtractPaths(JsonPath (*parse)(std::string_view)) : parse_(parse) {}

  void operator()(const Batch& args, Column& out) {
    const std::span<const ColumnView> paths = args.columns.subspan(1);
    const bool constant = std::ranges::all_of(paths, &ColumnView::IsConstant);
    std::vector<Column*> columns;
    for (size_t i = 0; i < paths.size(); ++i)
      columns.push_back(out.type().IsPrimitive() ? &out : &out.Child(i));
    for (size_t row = 0; row < args.rows; ++row) {
      if (row == 0 || !constant) UsePaths(paths, row);
      const Cell text = args.columns[0][row];
      extractor_.Extract(text.IsNull() ? std::nullopt : reader_.Read(text.Bytes()), columns, row);
    }
  }

 private:
  void UsePaths(std::span<const ColumnView> columns, size_t row) {
    const auto is_source = [&](const ColumnView& column, const Value& source) {
      return column[row].IsNull() ? source.IsNull()
                                  : !source.IsNull() && column[row].Bytes() == source.bytes();
    };
    if (std::ranges::equal(columns, sources_, is_source)) return;
    sources_.clear();
    std::vector<JsonPath> paths;
    for (const ColumnView& column : columns) {
      sources_.push_back(column[row].ToValue());
      paths.push_back(column[row].IsNull() ? JsonPath() : parse_(column[row].Bytes()));
    }
    extractor_ = JsonExtractor(std::move(paths));
  }

  JsonPath (*parse_)(std::string_view);
  std::vector<Value> sources_;
  JsonReader reader_;
  JsonExtractor extractor_;
};

struct ExplodeJsonArray {
  void operator()(const Batch& args, Column& out) {
    for (size_t row = 0; row < args.rows; ++row) {
      const Cell text = args.columns[0][row];
      const std::optional<JsonValue> root =
          text.IsNull() ? std::nullopt : reader.Read(text.Bytes());
      elements.clear();
      if (root) AddJsonElements(*root, elements);
      size_t next = out.SetList(row, elements.size());
      for (const JsonValue element : elements)
        SetJsonValue(out.Child(0).Child(0), next++, element, scratch);
    }
  }

  JsonReader reader;
  std::vector<JsonValue> elements;
  TextBuffer scratch;
};

// Binders make their kernels when called, so that start-up makes no parsers.
Binding BindGetJsonObject(const CallSite& call) {
  RequireCount(call, 2, 2);
  return BindKernel(call, {parameter::kPrinted}, TypeKind::String, ExtractPaths(ParseJsonPath));
}

Binding BindJsonPaths(const CallSite& call) {
  return BindKernel(call, {parameter::kPrinted}, TupleType(call), ExtractPaths(ParseJsonPath));
}

Binding BindExplodeJsonArray(const CallSite& call) {
  RequireCount(call, 1, 1);
  return BindKernel(call, {parameter::kText},
                    Type::Array(Type::Struct({{"col", TypeKind::String}})), ExplodeJsonArray());
}

std::string SpellJsonPaths(const SparkCall& call) {
  return SparkTuple(call, [&](size_t i) {
    return Spell(call, "hive_UDFJson(string($0), $a)", {call.args[i].sql});
  });
}

// Hive's class reads the text and writes it anew, so that Spark's reader meets nothing unusual.
std::string SpellJsonTuple(const SparkCall& call) {
  return Spell(
      call, "transform(array(from_json(hive_UDFJson($0, '$$'), 'map<string,string>')), _m -> $a)",
      {SparkTuple(call, [&](size_t i) { return "_m[" + call.args[i].sql + "]"; })});
}

const FunctionFamily kJson(
    "JSON, XML and URLs",
    {
        {.name = "get_json_object",
         .usage = "get_json_object(json, path)",
         .help = "What a path finds in a JSON text, as a string; NULL if it finds nothing or the "
                 "text is not JSON. A path is $ followed by .key, [n] and [*]. Keys are made of "
                 "ASCII letters, digits, spaces and _ - :, so use json_tuple for others.",
         .examples = {{R"(get_json_object('{"hive":{"frames":[8,10]}}', '$.hive.frames[1]'))",
                       "10"},
                      {R"(get_json_object('[{"kg":1.50},{"kg":2}]', '$[*].kg'))", "[1.5,2]"}},
         .bind = Costly(BindGetJsonObject),
         .spark = SqlOnText("hive_UDFJson($*)")},
        {.name = "json_paths",
         .usage = "json_paths(json, path, ...)",
         .help = "A struct c0, c1, ... of what get_json_object gives for each path, from one "
                 "reading of the text.",
         .bind = BindJsonPaths,
         .spark = SpellJsonPaths,
         .hidden = true},
        {.name = "json_tuple",
         .kind = FunctionKind::Table,
         .usage = "json_tuple(json, key, ...)",
         .help = "One row, with the value of each key of a JSON object as a string.",
         .examples = {{R"(json_tuple('{"id":7,"名":"蜂"}', '名', 'id', 'age'))", "蜂\t7\tNULL"}},
         .bind = [](const CallSite& call) { return BindTupleRows(call, ExtractPaths(PathOfKey)); },
         .spark = SpellJsonTuple},
        {.name = "explode_json_array",
         .kind = FunctionKind::Table,
         .usage = "explode_json_array(json)",
         .help = "A row for each element of a JSON array, as a string; no rows for any other text. "
                 "Not one of Hive's: many warehouses add it themselves.",
         .examples = {{R"(explode_json_array('[{"id": 1}, "two"]'))", "{\"id\":1}\ntwo"}},
         .bind = BindExplodeJsonArray,
         .spark =
             Sql("CAST(arrays_zip(from_json(hive_UDFJson($0, '$$'), 'array<string>')) AS $T)")},
    });

}  // namespace
}  // namespace skep
