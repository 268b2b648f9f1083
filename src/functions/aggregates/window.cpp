#include "functions/aggregates/aggregate.h"
#include "functions/signature.h"
#include "functions/spark/forms.h"
#include "types/coercion.h"

namespace skep {
namespace {

// DuckDB's window functions have Hive's names.
Binding Native(std::string_view name, std::vector<Type> params, const Type& result) {
  return {.params = std::move(params), .result = result, .native = {{std::string(name), result}}};
}

Binder Ranking(std::string_view name, TypeKind result) {
  return [=](const CallSite& call) {
    RequireCount(call, 0, 0);
    return Native(name, {}, result);
  };
}

Binding BindNtile(const CallSite& call) {
  RequireCount(call, 1, 1);
  RequireCountArgument(call, 0, 1);
  return Native("ntile", {TypeKind::Int}, TypeKind::Int);
}

Binder Neighbour(std::string_view name) {
  return [name](const CallSite& call) {
    RequireCount(call, 1, 3);
    if (call.args.size() > 1) RequireCountArgument(call, 1, 0);
    Type type = call.args[0].type;
    if (call.args.size() > 2) {
      const Type& fallback = call.args[2].type;
      if (type.Is(TypeKind::Void)) type = fallback;
      if (!type.IsPrimitive() && !ImplicitlyConvertible(fallback, type))
        RefuseArgument(call, 2, type.ToString());
    }
    std::vector<Type> params{type, TypeKind::Int, type};
    params.resize(call.args.size());
    return Native(name, std::move(params), type);
  };
}

Binder EndOfFrame(std::string_view name) {
  return [name](const CallSite& call) {
    RequireCount(call, 1, 1);
    return Native(name, {call.args[0].type}, call.args[0].type);
  };
}

constexpr FunctionKind kWindow = FunctionKind::Window;

std::string SpellWithoutFrame(SparkCall call) {
  call.frame.clear();
  return SameName(call);
}

const FunctionFamily kWindows{
    "Window functions",
    {
        {.name = "row_number",
         .kind = kWindow,
         .usage = "row_number() OVER (...)",
         .help = "The place of a row in its partition, counting from 1.",
         .examples =
             {{"row_number() OVER (ORDER BY x) FROM (SELECT explode(array(5, 5, 8)) AS x) t",
               "1\n2\n3"}},
         .bind = Ranking("row_number", TypeKind::Int),
         .spark = SpellWithoutFrame},
        {.name = "rank",
         .kind = kWindow,
         .usage = "rank() OVER (...)",
         .help = "The place of a row, shared by ties, which leave a gap after them.",
         .examples = {{"rank() OVER (ORDER BY x) FROM (SELECT explode(array(5, 5, 8)) AS x) t",
                       "1\n1\n3"}},
         .bind = Ranking("rank", TypeKind::Int),
         .spark = SpellWithoutFrame},
        {.name = "dense_rank",
         .kind = kWindow,
         .usage = "dense_rank() OVER (...)",
         .help = "The place of a row, shared by ties, with no gaps.",
         .examples =
             {{"dense_rank() OVER (ORDER BY x) FROM (SELECT explode(array(5, 5, 8)) AS x) t",
               "1\n1\n2"}},
         .bind = Ranking("dense_rank", TypeKind::Int),
         .spark = SpellWithoutFrame},
        {.name = "percent_rank",
         .kind = kWindow,
         .usage = "percent_rank() OVER (...)",
         .help = "(rank - 1) / (rows in the partition - 1).",
         .examples =
             {{"percent_rank() OVER (ORDER BY x) FROM (SELECT explode(array(5, 6, 8)) AS x) t",
               "0.0\n0.5\n1.0"}},
         .bind = Ranking("percent_rank", TypeKind::Double),
         .spark = SpellWithoutFrame},
        {.name = "cume_dist",
         .kind = kWindow,
         .usage = "cume_dist() OVER (...)",
         .help = "The share of the partition's rows that come before this one or tie with it.",
         .examples = {{"cume_dist() OVER (ORDER BY x) FROM (SELECT explode(array(5, 8)) AS x) t",
                       "0.5\n1.0"}},
         .bind = Ranking("cume_dist", TypeKind::Double),
         .spark = SpellWithoutFrame},
        {.name = "ntile",
         .kind = kWindow,
         .usage = "ntile(groups) OVER (...)",
         .help = "Which of some nearly equal groups a row falls in. Earlier groups take the spare "
                 "rows.",
         .examples = {{"ntile(2) OVER (ORDER BY x) FROM (SELECT explode(array(5, 6, 8)) AS x) t",
                       "1\n1\n2"}},
         .bind = BindNtile,
         .spark = SpellWithoutFrame},
        {.name = "lead",
         .kind = kWindow,
         .usage = "lead(value[, rows[, default]]) OVER (...)",
         .help = "The value some rows later, or one row; past the end, the default or NULL.",
         .examples = {{"lead(x) OVER (ORDER BY x) FROM (SELECT explode(array(5, 8)) AS x) t",
                       "8\nNULL"}},
         .bind = Neighbour("lead"),
         .spark = SpellWithoutFrame},
        {.name = "lag",
         .kind = kWindow,
         .usage = "lag(value[, rows[, default]]) OVER (...)",
         .help = "The value some rows earlier, or one row; before the start, the default or NULL.",
         .examples = {{"lag(x, 1, 0) OVER (ORDER BY x) FROM (SELECT explode(array(5, 8)) AS x) t",
                       "0\n5"}},
         .bind = Neighbour("lag"),
         .spark = SpellWithoutFrame},
        {.name = "first_value",
         .kind = kWindow,
         .usage = "first_value(value[, skip_nulls]) OVER (...)",
         .help = "The value in the first row of the frame.",
         .examples = {{"first_value(x) OVER (ORDER BY x) FROM (SELECT explode(array(5, 8)) AS x) t",
                       "5\n5"}},
         .bind = EndOfFrame("first_value"),
         .spark = SameName},
        {.name = "last_value",
         .kind = kWindow,
         .usage = "last_value(value[, skip_nulls]) OVER (...)",
         .help = "The value in the last row of the frame. With ORDER BY and no frame, that is the "
                 "current row or its last tie.",
         .examples = {{"last_value(nullif(x, 8), true) OVER (ORDER BY x) FROM (SELECT "
                       "explode(array(5, 8)) AS x) t",
                       "5\n5"}},
         .bind = EndOfFrame("last_value"),
         .spark = SameName},
    }};

}  // namespace
}  // namespace skep
