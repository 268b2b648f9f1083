#pragma once

#include <span>
#include <string>

#include "harness/runner.h"

namespace skep::harness {

// The report that CI servers read: a <testsuite> for each file, and a <testcase> for each test.
std::string JunitXml(std::span<const Outcome> outcomes);

}  // namespace skep::harness
