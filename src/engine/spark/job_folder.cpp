#include "engine/spark/job_folder.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/format.h"
#include "storage/file.h"
#include "storage/folder.h"
#include "storage/lease.h"
#include "storage/paths.h"

namespace skep::spark {

JobFolder::~JobFolder() {
  IfPossible([&] { RemoveTree(job_.folder); });
}

void JobFolder::Fill() {
  const auto probe = CreateFile(job_.ProbeFile());
  probe->Append(kProbeLine);
  probe->Close();
  for (const std::string& folder : job_.empty_folders) CreateFolders(folder);
  for (const std::string& path : job_.empty_files) CreateFile(path)->Close();
  for (const Job::Link& link : job_.links) Link(link);
}

void JobFolder::Link(const Job::Link& link) {
  job_.CheckCancelled();
  CreateFolders(ParentPath(link.path));
  const Descriptor listed = OpenListed(link.file);
  const std::string open_file = Format("/proc/self/fd/{}", listed.get());
  const char* path = link.path.c_str();
  if (linkat(AT_FDCWD, open_file.c_str(), AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0) return;
  if (symlink(link.file.path.c_str(), path) != 0) throw SystemError("create", link.path);
  loosely_linked_.push_back(&link.file);
}

void JobFolder::CheckUnchanged() const {
  for (const DataFile* file : loosely_linked_) {
    const std::optional<FileStatus> now = FindFile(file->path);
    if (now && (!file->lease || now->identity == file->identity)) continue;
    throw Error(ErrorCode::Execution, file->path + " was removed or replaced while Spark read it",
                {}, "run the statement again");
  }
}

}  // namespace skep::spark
