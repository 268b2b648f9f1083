#pragma once

#include "harness/suite.h"
#include "harness/workspace.h"

namespace skep::harness {

// Runs a test's records in one session, and adds what goes wrong to the workspace, which this
// process has entered. It goes on after a failed assertion, but not after any other failure.
void RunSteps(const Test& test, const Workspace& workspace);

}  // namespace skep::harness
