#include "harness/workspace.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "base/descriptor.h"
#include "base/error.h"
#include "base/format.h"
#include "base/sandbox.h"
#include "storage/folder.h"
#include "storage/paths.h"
#include "storage/whole_file.h"

namespace skep::harness {
namespace {

constexpr std::string_view kPrograms[] = {"skep", "hive", "beeline", "hadoop", "hdfs", "sqoop"};

std::string Variable(const char* name, const char* fallback) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

void Redirect(int descriptor, const std::string& path, int flags) {
  if (dup2(Descriptor(path, flags).get(), descriptor) < 0) throw SystemError("open", path);
}

// What later versions of Landlock added. The toolchain's header knows only the first.
constexpr int kVersionWithRename = 2;
constexpr int kVersionWithTruncate = 3;
constexpr int kVersionWithTcp = 4;
constexpr uint64_t kRename = 1 << 13;
constexpr uint64_t kTruncate = 1 << 14;
constexpr uint64_t kConnectTcp = 1 << 1;
struct Ruleset {
  uint64_t files;
  uint64_t network;
};

constexpr uint64_t kChanges = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                              LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_CHAR |
                              LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
                              LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO |
                              LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SYM | kRename;

int64_t LandlockVersion() {
  return syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

bool Allow(const Descriptor& rules, const std::string& path, uint64_t access) {
  const Descriptor opened(path, O_PATH);
  const landlock_path_beneath_attr rule{access, opened.get()};
  return syscall(SYS_landlock_add_rule, rules.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
}

}  // namespace

Workspace::Workspace() : folder_(JoinPath(Variable("TMPDIR", "/tmp"), "skep-test-XXXXXX")) {
  if (mkdtemp(folder_.data()) == nullptr) throw SystemError("create", folder_);
  folder_ = std::filesystem::canonical(folder_);
  for (const char* name : {"stdout", "stderr", "faults", "step"}) WriteFile(PathOf(name), "");
}

Workspace::~Workspace() {
  if (!is_kept_) IfPossible([&] { RemoveTree(folder_); });
}

std::string Workspace::PathOf(std::string_view name) const { return JoinPath(folder_, name); }

void Workspace::Enter() const {
  Redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
  Redirect(STDOUT_FILENO, PathOf("stdout"), O_WRONLY | O_APPEND);
  Redirect(STDERR_FILENO, PathOf("stderr"), O_WRONLY | O_APPEND);
  const std::pair<const char*, const char*> folders[] = {
      {"PWD", "work"},        {"HOME", "home"},
      {"TMPDIR", "tmp"},      {"SKEP_HOME", "state"},
      {"HIVE_HOME", "skep"},  {"HADOOP_HOME", "skep"},
      {"SQOOP_HOME", "skep"}, {"HIVE_CONF_DIR", "skep/conf"},
  };
  for (const auto& [variable, name] : folders) {
    CreateFolders(PathOf(name));
    setenv(variable, PathOf(name).c_str(), 1);
  }
  // These hide the user's own.
  WriteFile(PathOf("skep/conf/hive-site.xml"), "<configuration/>\n");
  WriteFile(PathOf("skep/conf/.hiverc"), "");
  LinkPrograms();
  if (chdir(PathOf("work").c_str()) != 0) throw SystemError("enter", PathOf("work"));
  EnterSandbox(folder_);
}

void Workspace::LinkPrograms() const {
  const std::string bin = PathOf("skep/bin");
  const std::string program = RealPath("/proc/self/exe");
  CreateFolders(bin);
  for (const std::string_view name : kPrograms) {
    const std::string link = JoinPath(bin, name);
    if (symlink(program.c_str(), link.c_str()) != 0) throw SystemError("create", link);
  }
  const std::string path =
      Format("{}:{}:{}", PathOf("work/bin"), bin, Variable("PATH", "/usr/bin"));
  setenv("PATH", path.c_str(), 1);
}

std::string Workspace::Take(std::string_view name) const {
  const std::string path = PathOf(name);
  std::string bytes = ReadFile(path);
  if (!bytes.empty() && truncate(path.c_str(), 0) != 0) throw SystemError("empty", path);
  return bytes;
}

void Workspace::AddFault(std::string_view text) const {
  WriteFile(PathOf("faults"), ReadFile(PathOf("faults")).append(text));
}

void Workspace::SetStep(std::string_view text) const { WriteFile(PathOf("step"), text); }

bool CanFence() { return LandlockVersion() >= kVersionWithRename; }

void Fence(const std::string& folder) {
  if (!CanFence()) return;
  const int64_t version = LandlockVersion();
  const Ruleset ruleset{kChanges | (version >= kVersionWithTruncate ? kTruncate : 0),
                        version >= kVersionWithTcp ? kConnectTcp : 0};
  const Descriptor rules(
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &ruleset, sizeof ruleset, 0)));
  if (!rules.is_open() || !Allow(rules, folder, ruleset.files) ||
      !Allow(rules, "/dev/null", LANDLOCK_ACCESS_FS_WRITE_FILE) ||
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      syscall(SYS_landlock_restrict_self, rules.get(), 0) != 0) {
    throw SystemError("confine the test to", folder);
  }
}

}  // namespace skep::harness
