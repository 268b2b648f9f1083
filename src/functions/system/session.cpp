#include <grp.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <unordered_set>

#include "base/confinement.h"
#include "functions/parameters.h"
#include "functions/spark/forms.h"

namespace skep {
namespace {

Binding ConstantText(const CallSite& call, std::string_view text) {
  return ConstantBinding(call, TypeKind::String, Value::Bytes(text));
}

Binding BindCurrentUser(const CallSite& call) { return ConstantText(call, call.environment.user); }

Binding BindCurrentGroups(const CallSite& call) {
  std::vector<gid_t> ids(std::max(getgroups(0, nullptr), 0));
  ids.resize(std::max(getgroups(static_cast<int>(ids.size()), ids.data()), 0));
  std::erase(ids, getegid());
  ids.insert(ids.begin(), getegid());
  std::vector<Value> names;
  for (const gid_t id : ids) {
    static std::mutex mutex;  // getgrgid has one buffer for all threads.
    const std::scoped_lock lock(mutex);
    const group* entry = getgrgid(id);
    names.push_back(Value::Bytes(entry != nullptr ? entry->gr_name : std::to_string(id)));
  }
  return ConstantBinding(call, Type::Array(TypeKind::String), Value::List(std::move(names)));
}

struct FileLines {
  explicit FileLines(const std::string& path) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
    if (!file) throw SystemError("open", path);
    char block[1 << 16];
    while (const size_t size = std::fread(block, 1, sizeof block, file.get()))
      text.append(block, size);
    if (std::ferror(file.get()) != 0) throw SystemError("read", path);
    for (std::string_view rest = text; !rest.empty();) {
      const size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
      lines.insert(rest.substr(0, end));
      rest.remove_prefix(std::min(end + (rest.substr(end, 2) == "\r\n" ? 2 : 1), rest.size()));
    }
  }

  std::string text;
  std::unordered_set<std::string_view> lines;
};

Binding BindInFile(const CallSite& call) {
  RequireUnconfined(*call.environment.settings, "read the machine's own files");
  RequireCount(call, 2, 2);
  const auto file =
      std::make_shared<const FileLines>(RequireConstantText(call, 1, "the name of a file"));
  return BindKernel(
      call, {parameter::kText}, TypeKind::Boolean,
      RowKernel([file](std::string_view text) { return file->lines.contains(text); }));
}

const FunctionFamily kSession(
    "Session and system",
    {
        {.name = "current_database",
         .usage = "current_database()",
         .help = "The name of the database in use.",
         .examples = {{"current_database()", "default"}},
         .bind = [](const CallSite& call) { return ConstantText(call, call.environment.database); },
         .spark = AsLiteral},
        {.name = "current_user",
         .aliases = {"logged_in_user"},
         .usage = "current_user()",
         .help = "The name of the user who runs the session.",
         .examples = {{"current_user() IS NOT NULL", "true"}},
         .bind = BindCurrentUser,
         .spark = AsLiteral},
        {.name = "current_groups",
         .usage = "current_groups()",
         .help = "An array of the names of that user's groups.",
         .examples = {{"size(current_groups()) > 0", "true"}},
         .bind = BindCurrentGroups,
         .spark = AsLiteral},
        {.name = "version",
         .usage = "version()",
         .help = "The version of Hive whose answers skep gives, in Hive's form of a number and a "
                 "revision.",
         .examples = {{"version()", "3.1.3 rskep"}},
         .bind = [](const CallSite& call) { return ConstantText(call, "3.1.3 rskep"); },
         .spark = AsLiteral},
        {.name = "in_file",
         .usage = "in_file(text, path)",
         .help = "Whether the text is a whole line of a local file, which is read once.",
         .examples = {{"in_file('honey', '/dev/null')", "false"}},
         .bind = BindInFile},
    });

}  // namespace
}  // namespace skep
