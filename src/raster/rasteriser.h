// Drawing on the CPU: see docs/drawing.md.
#pragma once

#include "cpu/traversal/traversal.h"
#include "device/drawing.h"
#include "support/worker_pool.h"

namespace rl::raster {

// It draws with the shaders of a CPU device. The instruction set must be available.
std::unique_ptr<Drawing> createDrawing(WorkerPool& workers, cpu::InstructionSet set);

}  // namespace rl::raster
