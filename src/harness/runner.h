#pragma once

// Runs tests side by side, each in a process and a workspace of its own.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "harness/suite.h"

namespace skep::harness {

struct RunOptions {
  int64_t jobs = 1;
  int64_t timeout_seconds = 300;
  bool keeps_failed = false;  // Their workspaces.
  bool is_unconfined = false;
};

enum class Verdict { Passed, Failed, Malformed };

struct Outcome {
  const Test* test;
  Verdict verdict = Verdict::Passed;
  std::string faults;  // Lines that are safe to print.
  double seconds = 0;
};

// `report` is given each outcome, in the tests' order. A signal such as Ctrl-C stops the tests,
// removes their workspaces and ends the process. There must be no other thread.
std::vector<Outcome> RunTests(std::span<const Test> tests, const RunOptions& options,
                              const std::function<void(const Outcome&)>& report);

}  // namespace skep::harness
