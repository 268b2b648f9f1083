#include "storage/guard.h"

#include <cstdlib>

#include "storage/folder.h"
#include "storage/paths.h"

namespace skep {

std::string WhyProtected(const std::string& path, const std::string& state_folder) {
  const std::string real = RealPath(path);
  const std::string own_root = RealPath(state_folder + "/fs");
  if (real == "/" || real == own_root) return "it is the root folder";

  const char* variable = std::getenv("HOME");
  const std::string home = variable != nullptr && *variable == '/' ? RealPath(variable) : "/root";
  if (real == home || real == "/root" || ParentPath(real) == "/home") return "it is a home folder";
  if (IsWithin(home, real) || real == "/home") return "it holds a home folder";

  if (IsWithin(state_folder, real)) return "it holds skep's state folder";
  const std::string top = ParentPath(real) == state_folder ? std::string(BaseName(real)) : "";
  if (top == "locks" || top == "scratch" || top.starts_with("metastore.db") ||
      top.starts_with("lineage.db") || IsWithin(real, state_folder + "/trash")) {
    return "it is part of skep's state";
  }
  return {};
}

}  // namespace skep
