#pragma once

// Avro's schemas, and how Hive maps them to its own types and back.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "catalog/table.h"

namespace skep {

struct AvroSchema {
  enum class Kind {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    Bytes,
    String,
    Fixed,
    Enum,
    Array,
    Map,
    Record,
    Union,
  };

  // A field of a record, a branch of a union, or the items of an array or map.
  struct Part {
    std::shared_ptr<const AvroSchema> schema;
    std::string name;
    std::vector<std::string> aliases;
    std::string doc;
    std::optional<std::string> encoded_default;
  };

  // The branches of a union other than null, by their indexes in `parts`.
  std::vector<size_t> Alternatives() const;
  std::string_view KindName() const;

  Kind kind = Kind::Null;
  std::string name;  // Of a record, enum or fixed, without its namespace.
  std::string logical_type;
  int64_t precision = 0;  // Of a decimal, or the maxLength of a char or varchar.
  int64_t scale = 0;
  size_t fixed_size = 0;
  std::vector<std::string> symbols;
  std::vector<Part> parts;

  // With named types written out, which can multiply both.
  size_t weight = 1;
  size_t depth = 1;
};
using AvroSchemaPtr = std::shared_ptr<const AvroSchema>;

// These throw Malformed. As in Hive, a schema may not refer to itself.
AvroSchemaPtr ParseAvroSchema(std::string_view json);
std::vector<Field> ColumnsOfAvroSchema(const AvroSchema& record);
// The schema, as JSON, that Hive gives a table that declares only columns.
std::string AvroSchemaOfColumns(const std::vector<Field>& columns);

namespace avro {
inline constexpr char kLiteralKey[] = "avro.schema.literal";
inline constexpr char kUrlKey[] = "avro.schema.url";
// What the file at avro.schema.url held when the table was last created or altered.
inline constexpr char kFetchedKey[] = "skep.avro.schema";
}  // namespace avro

// The schema that a table's properties give, if they give one.
std::optional<std::string> DeclaredAvroSchema(const Properties& properties);

}  // namespace skep
