#include "base/format.h"
#include "base/strings.h"
#include "functions/collections/gather.h"
#include "functions/column_loops.h"
#include "functions/signature.h"
#include "functions/spark/forms.h"
#include "types/coercion.h"
#include "types/compare.h"

namespace skep {
namespace {

// The position of the first element of `list` that equals `sought`.
std::optional<size_t> FindElement(const ColumnView& elements, ListEntry list, Cell sought) {
  const auto find = [&](auto equals) -> std::optional<size_t> {
    for (size_t position = list.offset; position < list.offset + list.size; ++position) {
      if (!elements.IsNullAt(position) && equals(position)) return position;
    }
    return std::nullopt;
  };
  switch (LayoutOf(sought.type())) {
    case Layout::Bytes:
      return find([&, bytes = sought.Bytes()](size_t at) {
        return elements.At<std::string_view>(at) == bytes;
      });
    case Layout::Int32:
      return find([&](size_t at) { return elements.At<int32_t>(at) == sought.As<int32_t>(); });
    case Layout::Int64:
      return find([&](size_t at) { return elements.At<int64_t>(at) == sought.As<int64_t>(); });
    default:
      return find([&](size_t at) { return CellsEqual(Cell(elements, at), sought); });
  }
}

// `locate` gives the position, among the elements, of the one that a row's second argument names.
template <typename Locate>
Kernel PickElements(Locate locate) {
  return [locate, gather = Gather()](const Batch& args, Column& out) mutable {
    const ColumnView lists = args.columns[0];
    const ColumnView names = args.columns[1];
    gather.Clear();
    for (size_t row = 0; row < args.rows; ++row) {
      const bool known = !lists[row].IsNull() && !names[row].IsNull();
      const std::optional<size_t> position =
          known ? locate(lists, lists[row].As<ListEntry>(), names[row]) : std::nullopt;
      position ? gather.Add(*position) : gather.AddNull();
    }
    const ColumnView& elements = lists.children[0];
    gather.Write(lists.type->Is(TypeKind::Map) ? elements.children[1] : elements, out);
  };
}

Binding BindIndex(const CallSite& call) {
  RequireCount(call, 2, 2);
  const Type& type = call.args[0].type;
  if (!type.Is(TypeKind::Array) && !type.Is(TypeKind::Map)) {
    throw Error(ErrorCode{10033}, Format("[ ] needs an array or a map, not {}", type.ToString()),
                call.args[0].span);
  }
  const Type index = type.Is(TypeKind::Map) ? type.key() : TypeKind::Int;
  if (!ImplicitlyConvertible(call.args[1].type, index)) {
    throw Error(ErrorCode{type.Is(TypeKind::Map) ? 10032 : 10030},
                Format("an index of {} must be {}, not {}", type.ToString(), index.ToString(),
                       call.args[1].type.ToString()),
                call.args[1].span);
  }
  if (type.Is(TypeKind::Map)) {
    return {{type, index},
            type.value(),
            PickElements([](const ColumnView& maps, ListEntry map, Cell key) {
              return FindElement(maps.children[0].children[0], map, key);
            })};
  }
  return {{type, index},
          type.element(),
          PickElements([](const ColumnView& /*arrays*/, ListEntry array, Cell number) {
            const auto offset = static_cast<uint64_t>(int64_t{number.As<int32_t>()});
            return offset < array.size ? std::optional(array.offset + offset) : std::nullopt;
          })};
}

// A member of a struct, or a list of that member of each struct in a list.
void WriteMember(const ColumnView& column, size_t rows, size_t index, Gather& gather, Column& out) {
  if (LayoutOf(*column.type) == Layout::Struct) {
    gather.Clear();
    for (size_t row = 0; row < rows; ++row)
      column[row].IsNull() ? gather.AddNull() : gather.Add(column.Position(row));
    return gather.Write(column.children[index], out);
  }
  const ColumnView& structs = column.children[0];
  gather.ListElements(column, rows, out);
  gather.SkipNulls(structs);
  gather.Write(structs.children[index], out.Child(0));
}

Binding BindMember(const CallSite& call) {
  RequireCount(call, 2, 2);
  const Type& type = call.args[0].type;
  const std::string& name = RequireConstant(call, 1).bytes();
  const bool of_each = type.Is(TypeKind::Array);
  const Type& holder = of_each ? type.element() : type;
  if (!holder.Is(TypeKind::Struct)) {
    throw Error(
        ErrorCode{10042},
        Format("{} has no field {}, since it is not a struct", type.ToString(), Quoted(name)),
        call.span);
  }
  std::vector<std::string> names;
  for (const Field& field : holder.fields()) {
    if (EqualsIgnoringCase(field.name, name)) {
      return {{type, call.args[1].type},
              of_each ? Type::Array(field.type) : field.type,
              [index = names.size(), gather = Gather()](const Batch& args, Column& out) mutable {
                WriteMember(args.columns[0], args.rows, index, gather, out);
                CopyNulls(args.columns[0], args.rows, out);
              }};
    }
    names.push_back(field.name);
  }
  throw Error(ErrorCode::UnknownField,
              Format("{} has no field {}", holder.ToString(), Quoted(name)), call.span,
              DidYouMean(name, names));
}

// Of a NULL map Hive gives an empty array.
Binder MapSide(size_t side) {
  return [side](const CallSite& call) -> Binding {
    RequireCount(call, 1, 1);
    const Type& map = call.args[0].type;
    if (!map.Is(TypeKind::Map)) RefuseArgument(call, 0, "a map");
    return {{map},
            Type::Array(map.element().fields()[side].type),
            [side, gather = Gather()](const Batch& args, Column& out) mutable {
              WriteMember(args.columns[0], args.rows, side, gather, out);
            }};
  };
}

Binding BindSize(const CallSite& call) {
  RequireCount(call, 1, 1);
  const Type& type = call.args[0].type;
  if (LayoutOf(type) != Layout::List && !type.Is(TypeKind::Void))
    RefuseArgument(call, 0, "an array or a map");
  return {{type}, TypeKind::Int, RowKernel([](std::optional<Cell> list) {
            return list ? static_cast<int32_t>(list->Size()) : -1;
          })};
}

void ArrayContains(const Batch& args, Column& out) {
  const ColumnView arrays = args.columns[0];
  const ColumnView sought = args.columns[1];
  for (size_t row = 0; row < args.rows; ++row) {
    out.Data<bool>()[row] =
        !arrays[row].IsNull() && !sought[row].IsNull() &&
        FindElement(arrays.children[0], arrays[row].As<ListEntry>(), sought[row]);
  }
}

Binding BindArrayContains(const CallSite& call) {
  RequireCount(call, 2, 2);
  const Type& array = call.args[0].type;
  if (!array.Is(TypeKind::Array)) RefuseArgument(call, 0, "an array");
  const std::optional<Type> common = CommonTypeForUnion(array.element(), call.args[1].type);
  if (!common) RefuseArgument(call, 1, array.element().ToString());
  return {{Type::Array(*common), *common}, TypeKind::Boolean, ArrayContains};
}

// Every union within becomes a struct with a field for each alternative.
Type WithoutUnions(const Type& type) {
  if (type.IsPrimitive()) return type;
  if (type.Is(TypeKind::Array)) return Type::Array(WithoutUnions(type.element()));
  if (type.Is(TypeKind::Map)) return Type::Map(type.key(), WithoutUnions(type.value()));
  const bool is_union = type.Is(TypeKind::Union);
  std::vector<Field> fields;
  for (const Field& field : std::span(type.fields()).subspan(is_union ? 1 : 0)) {
    fields.push_back(
        {is_union ? Format("tag_{}", fields.size()) : field.name, WithoutUnions(field.type)});
  }
  return Type::Struct(std::move(fields));
}

void SetWithoutUnions(Column& out, size_t row, Cell cell) {
  if (cell.IsNull() || cell.type().IsPrimitive()) return out.Set(row, cell);
  if (LayoutOf(cell.type()) == Layout::List) {
    const size_t first = out.SetList(row, cell.Size());
    for (size_t i = 0; i < cell.Size(); ++i)
      SetWithoutUnions(out.Child(0), first + i, cell.Element(i));
    return;
  }
  const size_t skipped = cell.type().Is(TypeKind::Union) ? 1 : 0;
  for (size_t i = 0; i < out.type().fields().size(); ++i)
    SetWithoutUnions(out.Child(i), row, cell.Member(i + skipped));
}

Binding BindExtractUnion(const CallSite& call) {
  RequireCount(call, 1, 2);
  const Type& type = call.args[0].type;
  if (call.args.size() == 1) {
    if (WithoutUnions(type) == type) RefuseArgument(call, 0, "of a type that holds a uniontype");
    return {{type}, WithoutUnions(type), [](const Batch& args, Column& out) {
              for (size_t row = 0; row < args.rows; ++row)
                SetWithoutUnions(out, row, args.columns[0][row]);
            }};
  }
  if (!type.Is(TypeKind::Union)) RefuseArgument(call, 0, "a uniontype");
  const Value& tag = RequireConstant(call, 1);
  const size_t count = type.fields().size() - 1;
  if (!call.args[1].type.IsIntegral() || tag.IsNull() || tag.integer() < 0 ||
      tag.integer() >= count) {
    RefuseArgument(call, 1, Format("a tag from 0 to {}", count - 1));
  }
  const size_t index = static_cast<size_t>(tag.integer()) + 1;
  return {{type, call.args[1].type}, type.fields()[index].type, RowKernel([index](Cell value) {
            return value.Member(index);
          })};
}

std::string SpellMember(const SparkCall& call) {
  return Spell(call, "($0).$a", {SparkName(SparkConstant(call, 1).bytes())});
}

std::string SpellArrayContains(const SparkCall& call) {
  RefuseMaps(call);
  return Spell(call, "coalesce(array_contains($*), false)");
}

const FunctionFamily kAccess(
    "Arrays, maps and structs",
    {
        {.name = "index",
         .usage = "array[n], map[key]",
         .help = "The element of an array, counting from 0, or the value of a key in a map; NULL "
                 "if there is none.",
         .examples = {{"array('egg', 'larva')[1]", "larva"}, {"map('a', 1)['b']", "NULL"}},
         .bind = BindIndex,
         .spark = Sql("$0[$1]")},
        {.name = "member",
         .usage = "struct.field",
         .help = "A field of a struct. Of an array of structs, an array of that field.",
         .examples = {{"named_struct('id', 7).id", "7"},
                      {"array(struct(1), struct(2)).col1", "[1,2]"}},
         .bind = BindMember,
         .spark = SpellMember,
         .hidden = true},
        {.name = "size",
         .usage = "size(array or map)",
         .help = "The number of elements or entries; -1 for NULL.",
         .examples = {{"size(array(5, 6, 7))", "3"}, {"size(NULL)", "-1"}},
         .bind = BindSize,
         .spark = SameName},
        {.name = "array_contains",
         .usage = "array_contains(array, value)",
         .help = "Whether an element equals the value. Never NULL: false if either argument is.",
         .examples = {{"array_contains(array('egg', 'larva'), 'egg')", "true"},
                      {"array_contains(array(1, NULL), 2)", "false"}},
         .bind = BindArrayContains,
         .spark = SpellArrayContains},
        {.name = "map_keys",
         .usage = "map_keys(map)",
         .help = "An array of the keys; an empty one for NULL.",
         .examples = {{"map_keys(map('b', 1, 'a', 2))", R"(["b","a"])"}},
         .bind = MapSide(0),
         .spark = Sql("coalesce(map_keys($0), array())")},
        {.name = "map_values",
         .usage = "map_values(map)",
         .help = "An array of the values, in the order of map_keys.",
         .examples = {{"map_values(map('b', 1, 'a', 2))", "[1,2]"}},
         .bind = MapSide(1),
         .spark = Sql("coalesce(map_values($0), array())")},
        {.name = "extract_union",
         .usage = "extract_union(value[, tag])",
         .help = "The value with each UNIONTYPE in it turned into a struct of fields tag_0, tag_1 "
                 "and so on; or just the alternative numbered tag.",
         .examples = {{"extract_union(create_union(1, 7, 'drone'))",
                       R"({"tag_0":null,"tag_1":"drone"})"},
                      {"extract_union(create_union(0, 7, 'drone'), 0)", "7"}},
         .bind = BindExtractUnion},
    });

}  // namespace
}  // namespace skep
