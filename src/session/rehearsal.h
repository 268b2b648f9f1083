#pragma once

#include <optional>
#include <vector>

#include "analyzer/analyzer.h"

namespace skep {

struct SessionState;
namespace lineage {
class Store;
}

// A session that rehearses runs its statements' own handlers, on a copy of the catalog. No plan
// runs, no table's files are judged, and no file changes. What would have run is left here.
struct Rehearsal {
  // Of the latest statement. Plans are as the analyzer made them.
  struct Outcome {
    std::vector<PlanPtr> plans;
    std::vector<AnalyzedInsert> inserts;
    std::optional<Error> missing_file;
  };

  Outcome outcome;
  lineage::Store* lineage = nullptr;  // Takes the lineage of the writes, if anyone wants it.
};

// Throws the error, except in a rehearsal: the file may be there by the time of a real run.
void MissFile(const Error& error, SessionState& session);

}  // namespace skep
