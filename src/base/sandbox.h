#pragma once

// Under `skep test`, a session and every skep that its scripts start keep to one throw-away folder
// and read one fixed clock. The environment carries both, so that they reach child processes.

#include <cstdint>
#include <string>
#include <string_view>

namespace skep {

void EnterSandbox(const std::string& folder);
// Empty outside a test.
std::string_view SandboxFolder();
// The action completes "a test may not ...".
void RequireNoSandbox(std::string_view action);

void FixClock(int64_t milliseconds);
// Since 1970, by the clock that queries see.
int64_t CurrentMilliseconds();

}  // namespace skep
