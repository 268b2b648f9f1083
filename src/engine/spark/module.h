#pragma once

// The engine that runs plans on Spark. It is a module, since libthrift takes long to load.

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/module.h"
#include "engine/engine.h"

namespace skep {

class Warehouse;
struct WriteRequest;

// A rewritten plan, and the files that its rows become. Without those, they come back to skep.
struct SparkQuery {
  PlanPtr plan;
  const WriteRequest* files = nullptr;
};

// What lib/skep_spark.so offers as its `skep_module`.
struct SparkModule {
  // It connects when a statement first needs it. The warehouse outlives it.
  std::unique_ptr<Engine> (*make_engine)(Warehouse& warehouse);
  // The lines of SQL that the engine would send. Needs no server.
  std::vector<std::string> (*explain)(std::span<const SparkQuery> queries,
                                      const ExecutionContext& context);
};

inline const SparkModule& LoadSparkModule() {
  return *static_cast<const SparkModule*>(LoadModule("spark"));
}

}  // namespace skep
