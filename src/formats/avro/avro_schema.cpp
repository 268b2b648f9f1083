// Reads a schema's JSON.

#include "formats/avro/avro_schema.h"

#include <simdjson.h>

#include <algorithm>
#include <map>

#include "base/format.h"
#include "formats/avro/avro_file.h"
#include "types/charset.h"

namespace skep {
namespace {

using Json = simdjson::dom::element;
using Kind = AvroSchema::Kind;

constexpr std::string_view kKindNames[] = {"null",   "boolean", "int",    "long",  "float",
                                           "double", "bytes",   "string", "fixed", "enum",
                                           "array",  "map",     "record", "union"};

std::optional<Json> Find(Json object, std::string_view key) {
  Json member;
  if (object[key].get(member) != simdjson::SUCCESS) return std::nullopt;
  return member;
}

Json Require(Json object, std::string_view key) {
  const std::optional<Json> member = Find(object, key);
  if (!member) throw Malformed(Format("a part of the schema has no \"{}\"", key));
  return *member;
}

std::string TextOf(Json object, std::string_view key) {
  const std::optional<Json> member = Find(object, key);
  return member && member->is_string() ? std::string(std::string_view(*member)) : "";
}

// Some writers put numbers in quotes.
int64_t NumberOf(Json object, std::string_view key) {
  const std::optional<Json> member = Find(object, key);
  if (!member) return 0;
  return member->is_string() ? std::atoll(TextOf(object, key).c_str()) : int64_t{*member};
}

std::vector<std::string> TextsOf(Json object, std::string_view key) {
  std::vector<std::string> texts;
  if (const std::optional<Json> list = Find(object, key)) {
    for (const std::string_view text : list->get_array()) texts.emplace_back(text);
  }
  return texts;
}

bool EncodeDefault(const AvroSchema& schema, Json value, ByteBuffer& out);

bool EncodeDefaultText(const AvroSchema& schema, std::string_view text, ByteBuffer& out) {
  if (schema.kind == Kind::Enum) {
    const auto symbol = std::ranges::find(schema.symbols, text);
    avro::AppendLong(symbol - schema.symbols.begin(), out);
    return symbol != schema.symbols.end();
  }
  std::string bytes;
  if (schema.kind != Kind::String) {  // Each character stands for a byte.
    Charset::Find("ISO-8859-1").value().Encode(text, bytes);
    text = bytes;
  }
  schema.kind == Kind::Fixed ? out.Append(text) : avro::AppendBytes(text, out);
  return schema.kind != Kind::Fixed || text.size() == schema.fixed_size;
}

bool EncodeDefaultList(const AvroSchema& schema, Json list, ByteBuffer& out) {
  const AvroSchema& items = *schema.parts[0].schema;
  if (schema.kind == Kind::Array) {
    for (const Json item : list.get_array()) {
      avro::AppendLong(1, out);
      if (!EncodeDefault(items, item, out)) return false;
    }
  } else {
    for (const auto [key, value] : list.get_object()) {
      avro::AppendLong(1, out);
      avro::AppendBytes(key, out);
      if (!EncodeDefault(items, value, out)) return false;
    }
  }
  avro::AppendLong(0, out);
  return true;
}

bool EncodeDefaultRecord(const AvroSchema& schema, Json record, ByteBuffer& out) {
  return std::ranges::all_of(schema.parts, [&](const AvroSchema::Part& field) {
    if (const auto member = Find(record, field.name)) {
      return EncodeDefault(*field.schema, *member, out);
    }
    out.Append(field.encoded_default.value_or(""));
    return field.encoded_default.has_value();
  });
}

bool EncodeDefaultBranch(const AvroSchema& schema, Json value, ByteBuffer& out) {
  const size_t start = out.size();
  for (int64_t i = 0; i < std::ssize(schema.parts); ++i) {
    avro::AppendLong(i, out);
    if (EncodeDefault(*schema.parts[i].schema, value, out)) return true;
    out.SetEnd(out.data() + start);
  }
  return false;
}

// As a file would hold it. False if it is not a value of the schema.
bool EncodeDefault(const AvroSchema& schema, Json value, ByteBuffer& out) {
  switch (schema.kind) {
    case Kind::Null:
      return value.is_null();
    case Kind::Boolean:
      if (value.is_bool()) out.AppendRaw(bool{value});
      return value.is_bool();
    case Kind::Int:
    case Kind::Long:
      if (value.is_int64()) avro::AppendLong(int64_t{value}, out);
      return value.is_int64();
    case Kind::Float:
      if (value.is_number()) out.AppendRaw(static_cast<float>(double{value}));
      return value.is_number();
    case Kind::Double:
      if (value.is_number()) out.AppendRaw(double{value});
      return value.is_number();
    case Kind::Array:
      return value.is_array() && EncodeDefaultList(schema, value, out);
    case Kind::Map:
      return value.is_object() && EncodeDefaultList(schema, value, out);
    case Kind::Record:
      return value.is_object() && EncodeDefaultRecord(schema, value, out);
    case Kind::Union:
      return EncodeDefaultBranch(schema, value, out);
    default:
      return value.is_string() && EncodeDefaultText(schema, std::string_view(value), out);
  }
}

class SchemaParser {
 public:
  AvroSchemaPtr Parse(Json json, const std::string& space) {
    if (json.is_array()) {
      AvroSchema branches{.kind = Kind::Union};
      for (const Json branch : json.get_array()) branches.parts.push_back({Parse(branch, space)});
      return Finish(std::move(branches));
    }
    const Json type = json.is_string() ? json : Require(json, "type");
    if (!type.is_string()) return Parse(type, space);
    const std::string_view name = type;
    const auto kind = static_cast<Kind>(std::ranges::find(kKindNames, name) - kKindNames);
    if (kind >= Kind::Union) return Named(std::string(name), space);
    AvroSchema schema{.kind = kind,
                      .logical_type = TextOf(json, "logicalType"),
                      .precision = NumberOf(json, kind == Kind::String ? "maxLength" : "precision"),
                      .scale = NumberOf(json, "scale")};
    if (kind == Kind::Array || kind == Kind::Map) {
      schema.parts.push_back({Parse(Require(json, kind == Kind::Map ? "values" : "items"), space)});
    } else if (kind >= Kind::Fixed) {
      return Define(std::move(schema), json, space);
    }
    return Finish(std::move(schema));
  }

 private:
  AvroSchemaPtr Named(const std::string& name, const std::string& space) const {
    auto found = named_.find(space + "." + name);
    if (found == named_.end()) found = named_.find(name.find('.') == name.npos ? "." + name : name);
    if (found == named_.end()) throw Malformed(Format("the type \"{}\" is not defined", name));
    if (!found->second) throw Malformed(Format("the type \"{}\" contains itself", name));
    return found->second;
  }

  AvroSchemaPtr Define(AvroSchema schema, Json json, std::string space) {
    schema.name = std::string_view(Require(json, "name"));
    if (const size_t dot = schema.name.rfind('.'); dot != std::string::npos) {
      space = schema.name.substr(0, dot);
      schema.name.erase(0, dot + 1);
    } else if (Find(json, "namespace")) {
      space = TextOf(json, "namespace");
    }
    AvroSchemaPtr& entry = named_[space + "." + schema.name];
    schema.fixed_size = NumberOf(json, "size");
    schema.symbols = TextsOf(json, "symbols");
    if (schema.kind == Kind::Record) {
      const Json fields = Require(json, "fields");
      for (const Json field : fields.get_array()) schema.parts.push_back(ParseField(field, space));
    }
    return entry = Finish(std::move(schema));
  }

  AvroSchema::Part ParseField(Json json, const std::string& space) {
    AvroSchema::Part field{Parse(Require(json, "type"), space),
                           std::string(std::string_view(Require(json, "name"))),
                           TextsOf(json, "aliases"), TextOf(json, "doc")};
    ByteBuffer encoded;
    if (const auto value = Find(json, "default");
        value && EncodeDefault(*field.schema, *value, encoded)) {
      field.encoded_default = encoded.view();
    }
    return field;
  }

  static AvroSchemaPtr Finish(AvroSchema schema) {
    constexpr size_t kMostTypes = 1'000'000;
    constexpr size_t kDeepest = 200;
    for (const AvroSchema::Part& part : schema.parts) {
      schema.weight += part.schema->weight;
      schema.depth = std::max(schema.depth, part.schema->depth + 1);
    }
    if (schema.weight > kMostTypes || schema.depth > kDeepest) {
      throw Malformed(
          Format("the schema has over {} types, or nests over {} deep", kMostTypes, kDeepest));
    }
    return std::make_shared<const AvroSchema>(std::move(schema));
  }

  std::map<std::string, AvroSchemaPtr> named_;  // Null while it is being defined.
};

}  // namespace

std::vector<size_t> AvroSchema::Alternatives() const {
  std::vector<size_t> indexes;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].schema->kind != Kind::Null) indexes.push_back(i);
  }
  return indexes;
}

std::string_view AvroSchema::KindName() const { return kKindNames[static_cast<size_t>(kind)]; }

AvroSchemaPtr ParseAvroSchema(std::string_view json) {
  try {
    simdjson::dom::parser parser;
    return SchemaParser().Parse(parser.parse(json.data(), json.size()), "");
  } catch (const simdjson::simdjson_error& failure) {
    throw Malformed(Format("the schema's JSON is not valid ({})", failure.what()));
  }
}

std::optional<std::string> DeclaredAvroSchema(const Properties& properties) {
  for (const char* key : {avro::kLiteralKey, avro::kFetchedKey}) {
    const auto found = properties.find(key);
    if (found != properties.end() && found->second != "none") return found->second;
  }
  return std::nullopt;
}

}  // namespace skep
