// Builds, refits and copies acceleration structures on a GPU.
#pragma once

#include <memory>

#include "cuda/driver/gpu.h"
#include "device/structures.h"

namespace rl::cuda {

class Machine;

// Loads its kernel on first use. References to bottom levels must be addresses. `gpu` must outlive the
// result.
std::unique_ptr<Structures> makeStructures(const Gpu& gpu);
std::unique_ptr<Structures> makeStructures(std::unique_ptr<Machine> machine);

}  // namespace rl::cuda
