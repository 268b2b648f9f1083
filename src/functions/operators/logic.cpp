#include "base/format.h"
#include "functions/column_loops.h"
#include "functions/operators/operand_types.h"
#include "functions/signature.h"
#include "functions/spark/forms.h"

namespace skep {
namespace {

Binding BindConditions(const CallSite& call, size_t least, size_t most) {
  RequireCount(call, least, most);
  for (size_t i = 0; i < call.args.size(); ++i) RequireCondition(call, i);
  return {.params = std::vector<Type>(call.args.size(), TypeKind::Boolean),
          .result = TypeKind::Boolean};
}

Binder Connective(Form form) {
  return [form](const CallSite& call) {
    Binding binding = BindConditions(call, 2, kAnyCount);
    binding.form = form;
    return binding;
  };
}

Binding BindNot(const CallSite& call) {
  Binding binding = BindConditions(call, 1, 1);
  binding.kernel = UnaryKernel<int8_t, bool>([](int8_t condition) { return condition == 0; });
  binding.form = Form::Not;
  return binding;
}

Binder NullTest(Form form) {
  return [form](const CallSite& call) {
    RequireCount(call, 1, 1);
    const auto kernel = [wants_null = form == Form::IsNull](const Batch& args, Column& out) {
      const ColumnView column = args.columns[0];
      bool* answers = out.Data<bool>();
      std::fill_n(answers, args.rows, !wants_null);
      for (size_t row = 0; column.validity != nullptr && row < args.rows; ++row) {
        answers[row] = column[row].IsNull() == wants_null;
      }
    };
    return Binding{
        .params = {call.args[0].type}, .result = TypeKind::Boolean, .kernel = kernel, .form = form};
  };
}

Binder TruthTest(bool truth, bool answer_if_so) {
  return [=](const CallSite& call) {
    RequireCount(call, 1, 1);
    return RowBinding(
        [=](std::optional<bool> condition) { return (condition == truth) == answer_if_so; });
  };
}

Binding BindAssertTrue(const CallSite& call) {
  Binding binding = BindConditions(call, 1, 1);
  binding.result = TypeKind::Void;
  binding.kernel = RowKernel([span = call.span](std::optional<bool> condition) {
    if (condition == true) return std::optional<bool>();
    throw Error(ErrorCode::Execution,
                Format("ASSERT_TRUE(): assertion failed: the condition is {}",
                       condition ? "false" : "NULL"),
                span);
  });
  return binding;
}

const FunctionFamily kLogic{
    "Logic",
    {
        {.name = "and",
         .usage = "a AND b",
         .help = "False if either is false; otherwise NULL if either is NULL; otherwise true.",
         .examples = {{"NULL AND false", "false"}, {"NULL AND true", "NULL"}},
         .bind = Connective(Form::And),
         .spark = SameOperator},
        {.name = "or",
         .usage = "a OR b",
         .help = "True if either is true; otherwise NULL if either is NULL; otherwise false.",
         .examples = {{"NULL OR true", "true"}, {"NULL OR false", "NULL"}},
         .bind = Connective(Form::Or),
         .spark = SameOperator},
        {.name = "not",
         .aliases = {"!"},
         .usage = "NOT condition",
         .help = "The opposite of a condition; NULL for NULL.",
         .examples = {{"NOT 1 > 2", "true"}},
         .bind = BindNot,
         .spark = Sql("(NOT $0)")},
        {.name = "isnull",
         .usage = "value IS NULL",
         .help = "Whether a value is NULL.",
         .examples = {{"isnull(1 / 0)", "true"}, {"'' IS NULL", "false"}},
         .bind = NullTest(Form::IsNull),
         .spark = Sql("($0 IS NULL)")},
        {.name = "isnotnull",
         .usage = "value IS NOT NULL",
         .help = "Whether a value is anything but NULL.",
         .examples = {{"isnotnull(0)", "true"}},
         .bind = NullTest(Form::IsNotNull),
         .spark = Sql("($0 IS NOT NULL)")},
        {.name = "istrue",
         .usage = "condition IS TRUE",
         .help = "Whether a condition is true. Never NULL.",
         .examples = {{"istrue(NULL)", "false"}},
         .bind = TruthTest(true, true),
         .spark = Sql("($0 IS TRUE)")},
        {.name = "isnottrue",
         .usage = "condition IS NOT TRUE",
         .help = "Whether a condition is false or NULL.",
         .examples = {{"isnottrue(NULL)", "true"}},
         .bind = TruthTest(true, false),
         .spark = Sql("($0 IS NOT TRUE)")},
        {.name = "isfalse",
         .usage = "condition IS FALSE",
         .help = "Whether a condition is false. Never NULL.",
         .examples = {{"isfalse(1 = 2)", "true"}},
         .bind = TruthTest(false, true),
         .spark = Sql("($0 IS FALSE)")},
        {.name = "isnotfalse",
         .usage = "condition IS NOT FALSE",
         .help = "Whether a condition is true or NULL.",
         .examples = {{"isnotfalse(1 = 2)", "false"}},
         .bind = TruthTest(false, false),
         .spark = Sql("($0 IS NOT FALSE)")},
        {.name = "assert_true",
         .usage = "assert_true(condition)",
         .help = "NULL if the condition is true; otherwise the statement fails.",
         .examples = {{"assert_true(1 < 2)", "NULL"}},
         .bind = BindAssertTrue,
         .spark = Sql("assert_true($0, 'ASSERT_TRUE(): assertion failed')"),
         .is_volatile = true},
    }};

}  // namespace
}  // namespace skep
