#pragma once

#include <memory>

#include "engine/engine.h"

namespace skep {

class Warehouse;

// Hands each statement to the engine that its settings choose. The warehouse outlives it.
std::unique_ptr<Engine> MakeEngineChoice(Warehouse& warehouse);

}  // namespace skep
