#include "engine/transform.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <csignal>
#include <filesystem>

#include "base/format.h"
#include "base/settings.h"
#include "base/spark_settings.h"
#include "formats/table_sink.h"

namespace skep {
namespace {

Storage StorageOf(const Schema& schema, StorageFormat format) {
  Storage storage{.format = std::move(format)};
  for (const PlanColumn& column : schema) {
    storage.columns.push_back({Format("_col{}", storage.columns.size()), column.type});
  }
  return storage;
}

// Hive shows a script its settings, with `_` for every character that a shell would not take.
std::vector<std::string> ScriptEnvironment(const ExecutionContext& context) {
  std::vector<std::string> variables;
  for (const auto& [key, value] : context.environment.settings->assigned()) {
    std::string name = key;
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    if (std::getenv(name.c_str()) == nullptr)
      variables.push_back(name + "=" + ShownValue(key, value));
  }
  for (char** variable = environ; *variable != nullptr; ++variable) {
    variables.emplace_back(*variable);
    if (variables.back().starts_with("PATH=") && !context.script_folder.empty()) {
      variables.back() += ":" + context.script_folder;
    }
  }
  return variables;
}

// Hive runs no shell. It splits the command at spaces outside quotes, so a tab is an argument.
std::vector<std::string> CommandWords(const std::string& command) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (const char c : command) {
    if (c == ' ' && quote == 0) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else {
      words.back() += c;
    }
  }
  return words;
}

pid_t Spawn(const std::string& command, const std::string& input, const std::string& output,
            const ExecutionContext& context) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT,
                                   0600);
  if (!context.script_folder.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, context.script_folder.c_str());
  }
  // In a process group of its own, so that a whole pipeline can be stopped, and with plain signals.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  std::vector<std::string> variables = ScriptEnvironment(context);
  std::vector<char*> environment;
  for (std::string& variable : variables) environment.push_back(variable.data());
  environment.push_back(nullptr);
  // The shell only finds the program, on the script's own PATH.
  const std::vector<std::string> words = CommandWords(command);
  std::vector<const char*> arguments = {"sh", "-c", R"(exec "$@")", "sh"};
  for (const std::string& word : words) arguments.push_back(word.c_str());
  arguments.push_back(nullptr);
  pid_t process = 0;
  errno = posix_spawn(&process, "/bin/sh", &actions, &attributes,
                      const_cast<char**>(arguments.data()), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (errno != 0) throw SystemError("run", command);
  return process;
}

void Await(pid_t process, const std::string& command, const Execution& execution) {
  int status = 0;
  for (useconds_t pause = 200; waitpid(process, &status, WNOHANG) == 0;
       pause = std::min<useconds_t>(2 * pause, 20'000)) {
    if (execution.cancelled) kill(-process, SIGKILL);
    usleep(pause);
  }
  execution.CheckCancelled();
  if (status == 0) return;
  throw Error(ErrorCode::Execution,
              Format("the TRANSFORM command '{}' {} {}", command,
                     WIFEXITED(status) ? "exited with status" : "was killed by signal",
                     WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status)));
}

PlanPtr ScanOf(const std::string& path, Storage storage, const Schema& output) {
  Scan scan{.table = std::make_shared<const Table>(Table{.name = "TRANSFORM", .storage = storage})};
  for (const PlanColumn& column : output)
    scan.columns.push_back({.column = column, .index = scan.columns.size()});
  FileGroup group{.storage = std::make_shared<const Storage>(std::move(storage)),
                  .files = {{path, std::filesystem::file_size(path)}}};
  scan.files = std::make_shared<const std::vector<FileGroup>>(1, std::move(group));
  return MakePlan(std::move(scan), {}, output);
}

}  // namespace

PlanPtr RunTransform(const Plan& plan, const std::string& folder, const Execution& execution,
                     const std::function<void(const PlanPtr&, RowSink&)>& deliver) {
  const Transform& transform = *plan.As<Transform>();
  std::filesystem::create_directories(folder);
  // The session's settings for tables, such as compression, do not apply to a script's input.
  Settings settings;
  settings.Set("skep.text.checks", "false");
  const std::unique_ptr<TableSink> sink =
      MakeTableSink({.folder = folder,
                     .storage = StorageOf(plan.inputs[0]->output, transform.input_format),
                     .settings = &settings,
                     .notify = execution.context.notify});
  deliver(plan.inputs[0], *sink);
  const std::vector<WrittenFile> files = sink->Finish().at(0).files;

  const std::string output = folder + "/output";
  const std::string input = files.empty() ? "/dev/null" : folder + "/" + files[0].name;
  Await(Spawn(transform.command, input, output, execution.context), transform.command, execution);

  StorageFormat format = transform.output_format;
  if (transform.last_column_takes_rest) {
    format.serde_properties["serialization.last.column.takes.rest"] = "true";
  }
  return ScanOf(output, StorageOf(plan.output, std::move(format)), plan.output);
}

}  // namespace skep
