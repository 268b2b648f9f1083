#include "base/sandbox.h"

#include <chrono>
#include <cstdlib>

#include "base/error.h"
#include "base/format.h"

namespace skep {
namespace {

constexpr char kFolderVariable[] = "SKEP_SANDBOX";
constexpr char kClockVariable[] = "SKEP_SANDBOX_CLOCK";

}  // namespace

void EnterSandbox(const std::string& folder) { setenv(kFolderVariable, folder.c_str(), 1); }

std::string_view SandboxFolder() {
  const char* folder = std::getenv(kFolderVariable);
  return folder != nullptr ? folder : "";
}

void RequireNoSandbox(std::string_view action) {
  if (SandboxFolder().empty()) return;
  throw Error(ErrorCode::Execution, Format("a test may not {}", action), {},
              "a script that the test writes to bin/ stands in for the program of its name");
}

void FixClock(int64_t milliseconds) {
  setenv(kClockVariable, std::to_string(milliseconds).c_str(), 1);
}

int64_t CurrentMilliseconds() {
  if (const char* fixed = std::getenv(kClockVariable)) return std::strtoll(fixed, nullptr, 10);
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::floor<std::chrono::milliseconds>(now).count();
}

}  // namespace skep
