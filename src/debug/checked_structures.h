// A device's structures in checking mode.
#pragma once

#include <memory>

#include "device/structures.h"

namespace rl::debug {

class Session;

// Tells the session what has been built. An instance, a refit or a copy of a structure that is destroyed or
// unbuilt is reported and left out. The device's memory must be the host's.
std::unique_ptr<Structures> checkStructures(std::unique_ptr<Structures> structures, Session& session);

}  // namespace rl::debug
