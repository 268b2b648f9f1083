#include "storage/whole_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/descriptor.h"
#include "base/error.h"
#include "storage/file.h"
#include "storage/folder.h"
#include "storage/paths.h"

namespace skep {

std::string ReadToEnd(int descriptor, std::string_view name) {
  std::string bytes;
  char block[1 << 16];
  while (const ssize_t size = read(descriptor, block, sizeof block)) {
    if (size > 0) bytes.append(block, size);
    if (size < 0 && errno != EINTR) throw SystemError("read", name);
  }
  return bytes;
}

std::string ReadFile(const std::string& path) {
  return ReadToEnd(Descriptor(path, O_RDONLY).get(), path);
}

void WriteFile(const std::string& path, std::string_view bytes) {
  const std::unique_ptr<OutputFile> file = CreateFile(path);
  file->Append(bytes);
  file->Close();
}

void CopyTree(const std::string& from, const std::string& to) {
  const std::optional<FileStatus> source = FindFile(from);
  if (!source) throw Error(ErrorCode::Ddl, from + " does not exist");
  if (source->is_folder) {
    CreateFolders(to);
    for (const FileStatus& child : ListFolder(from)) {
      CopyTree(child.path, JoinPath(to, BaseName(child.path)));
    }
    return;
  }
  if (FindEntry(to)) throw Error(ErrorCode::Ddl, to + " already exists");
  CopyFile(from, to);
  if (chmod(to.c_str(), source->mode | S_IWUSR) != 0) throw SystemError("set the mode of", to);
}

}  // namespace skep
