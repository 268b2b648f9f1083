#pragma once

#include "engine/spark/job.h"

namespace skep::spark {

// A job's folder on the shared storage, which goes with this object.
class JobFolder {
 public:
  explicit JobFolder(const Job& job) : job_(job) {}
  JobFolder(const JobFolder&) = delete;
  ~JobFolder();

  // Makes the links, folders and files that the job's views need.
  void Fill();
  // A hard link keeps its file whatever writers do, and is seen wherever its folder is. A symbolic
  // one, which is made where that cannot be, promises neither.
  const std::vector<const DataFile*>& loosely_linked() const { return loosely_linked_; }
  // Throws if a writer has replaced one of those files, so that Spark may have read the new one.
  void CheckUnchanged() const;

 private:
  void Link(const Job::Link& link);

  const Job& job_;
  std::vector<const DataFile*> loosely_linked_;
};

}  // namespace skep::spark
