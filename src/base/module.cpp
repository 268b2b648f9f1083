#include "base/module.h"

#include <dlfcn.h>

#include <filesystem>

#include "base/error.h"
#include "base/format.h"

namespace skep {

std::string InstalledPath(std::string_view relative) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / relative;
}

const void* LoadModule(std::string_view name) {
  const std::string path = InstalledPath(Format("lib/skep_{}.so", name));
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void* module = library != nullptr ? dlsym(library, "skep_module") : nullptr;
  if (module != nullptr) return module;
  throw Error(ErrorCode::Execution, Format("cannot load skep's {} module: {}", name, dlerror()));
}

}  // namespace skep
