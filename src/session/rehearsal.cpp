#include "session/rehearsal.h"

#include "session/session_state.h"

namespace skep {

void MissFile(const Error& error, SessionState& session) {
  if (session.rehearsal == nullptr) throw error;
  session.rehearsal->outcome.missing_file = error;
}

}  // namespace skep
