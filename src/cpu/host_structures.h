#pragma once

#include <memory>

#include "device/structures.h"

namespace rl::cpu {

// Builds and copies at once, in the host's memory.
std::unique_ptr<Structures> createStructures(WorkerPool& workers);

}  // namespace rl::cpu
