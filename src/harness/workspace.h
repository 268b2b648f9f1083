#pragma once

// The throw-away folder of one test.

#include <string>
#include <string_view>

namespace skep::harness {

class Workspace {
 public:
  // Makes a folder under $TMPDIR.
  Workspace();
  Workspace(const Workspace&) = delete;
  ~Workspace();

  const std::string& folder() const { return folder_; }
  void Keep() { is_kept_ = true; }

  // For the test's own process, and for good. Its working directory, home, warehouse and output are
  // in the folder from now on, and `hive` and `hadoop` are this skep.
  void Enter() const;

  // What the process has printed since these were last called.
  std::string TakeOutput() const { return Take("stdout"); }
  std::string TakeMessages() const { return Take("stderr"); }

  // How the test's process tells the runner of its faults, and of where it is in case it dies.
  void AddFault(std::string_view text) const;
  std::string TakeFaults() const { return Take("faults"); }
  void SetStep(std::string_view text) const;
  std::string TakeStep() const { return Take("step"); }

 private:
  std::string PathOf(std::string_view name) const;
  std::string Take(std::string_view name) const;
  void LinkPrograms() const;

  std::string folder_;
  bool is_kept_ = false;
};

// Has the kernel refuse this process, and all that it starts, any TCP connection and any change
// outside the folder. Does nothing unless CanFence().
void Fence(const std::string& folder);
bool CanFence();

}  // namespace skep::harness
