#include <algorithm>

#include "base/format.h"
#include "base/strings.h"
#include "functions/collections/gather.h"
#include "functions/column_loops.h"
#include "functions/parameters.h"
#include "functions/spark/forms.h"
#include "types/compare.h"

namespace skep {
namespace {

// `compare` takes the elements and two positions among them. Equal elements keep their order.
template <typename Compare>
Kernel SortElements(Compare compare) {
  return [compare, gather = Gather()](const Batch& args, Column& out) mutable {
    const ColumnView& elements = args.columns[0].children[0];
    gather.ListElements(args.columns[0], args.rows, out);
    for (size_t row = 0; row < args.rows; ++row) {
      const ListEntry list = out.Data<ListEntry>()[row];
      std::ranges::sort(gather.positions().subspan(list.offset, list.size),
                        [&](size_t a, size_t b) {
                          const auto order = compare(Cell(elements, a), Cell(elements, b));
                          return order != 0 ? order < 0 : a < b;
                        });
    }
    gather.Write(elements, out.Child(0));
    CopyNulls(args.columns[0], args.rows, out);
  };
}

template <typename T>
Kernel SortPlain() {
  return SortElements([](Cell a, Cell b) {
    return a.IsNull() || b.IsNull() ? b.IsNull() <=> a.IsNull() : a.As<T>() <=> b.As<T>();
  });
}

Binding BindSortArray(const CallSite& call) {
  RequireCount(call, 1, 1);
  const Type& array = call.args[0].type;
  if (!array.Is(TypeKind::Array)) RefuseArgument(call, 0, "an array");
  if (array.element().Is(TypeKind::Union))
    RefuseArgument(call, 0, "an array of values that have an order");
  const Layout layout = LayoutOf(array.element());
  return {{array},
          array,
          layout == Layout::Bytes   ? SortPlain<std::string_view>()
          : layout == Layout::Int32 ? SortPlain<int32_t>()
          : layout == Layout::Int64 ? SortPlain<int64_t>()
                                    : SortElements(CompareCells)};
}

Binding BindSortArrayBy(const CallSite& call) {
  RequireCount(call, 2, kAnyCount);
  const Type& array = call.args[0].type;
  if (!array.Is(TypeKind::Array) || !array.element().Is(TypeKind::Struct))
    RefuseArgument(call, 0, "an array of structs");
  const std::vector<Field>& fields = array.element().fields();
  Binding binding{{array}, array};
  std::vector<size_t> keys;
  int direction = 1;
  for (size_t i = 1; i < call.args.size(); ++i) {
    const std::string name = Lower(Trim(RequireConstantText(call, i, "the name of a field")));
    binding.params.push_back(call.args[i].type);
    if (i > 1 && i + 1 == call.args.size() && (name == "asc" || name == "desc")) {
      direction = name == "asc" ? 1 : -1;
      break;
    }
    const auto field = std::ranges::find_if(
        fields, [&](const Field& candidate) { return EqualsIgnoringCase(candidate.name, name); });
    if (field == fields.end()) {
      throw Error(ErrorCode::UnknownField,
                  Format("{} has no field {}", array.element().ToString(), Quoted(name)),
                  call.args[i].span);
    }
    keys.push_back(field - fields.begin());
  }
  binding.kernel = SortElements([keys, direction](Cell a, Cell b) {
    if (a.IsNull() || b.IsNull()) return direction * CompareCells(a, b);
    for (const size_t key : keys) {
      if (const int order = CompareCells(a.Member(key), b.Member(key))) return direction * order;
    }
    return 0;
  });
  return binding;
}

std::string SpellSortArray(const SparkCall& call) {
  RefuseMaps(call);
  return SameName(call);
}

std::string SpellSortArrayBy(const SparkCall& call) {
  RefuseMaps(call);
  std::vector<std::string> names;
  for (size_t i = 1; i < call.args.size(); ++i)
    names.push_back(Lower(Trim(SparkConstant(call, i).bytes())));
  const bool descending = names.size() > 1 && names.back() == "desc";
  if (descending || (names.size() > 1 && names.back() == "asc")) names.pop_back();
  std::vector<SparkSortKey> keys{{{" IS NOT NULL"}, descending}};
  for (const std::string& name : names)
    keys.push_back({{"." + SparkName(name)}, descending, !descending});
  return SparkSorted(call.args[0].sql, keys);
}

const FunctionFamily kSorting(
    "Arrays, maps and structs",
    {
        {.name = "sort_array",
         .usage = "sort_array(array)",
         .help = "The elements in ascending order, NULL first.",
         .examples = {{"sort_array(array(30, NULL, 4))", "[null,4,30]"}},
         .bind = BindSortArray,
         .spark = SpellSortArray},
        {.name = "sort_array_by",
         .usage = "sort_array_by(array, field, ...[, 'ASC' or 'DESC'])",
         .help = "An array of structs in the order of the named fields. Ties keep their order.",
         .examples = {{"sort_array_by(array(struct('a', 1), struct('b', 2)), 'col2', 'DESC').col1",
                       R"(["b","a"])"}},
         .bind = BindSortArrayBy,
         .spark = SpellSortArrayBy},
    });

}  // namespace
}  // namespace skep
