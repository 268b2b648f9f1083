#include "storage/whole_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "base/descriptor.h"
#include "base/error.h"
#include "storage/file.h"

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

}  // namespace skep
