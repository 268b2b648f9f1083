#pragma once

#include <string>
#include <vector>

#include "base/error.h"

namespace skep {
struct SessionState;
}

namespace skep::check {

// The analyzer stops at a statement's first error. This finds those behind it, by putting NULL in
// the place of each faulty expression and trying again, and by trying on their own the parts that
// were never reached. It leaves out what the earlier errors may have caused.
std::vector<Error> FurtherErrors(const std::string& text, const Error& first,
                                 SessionState& session);

}  // namespace skep::check
