// The choices that make a program into one kernel.
#pragma once

#include "cuda/codegen/program.h"

namespace rl::cuda {

struct KernelShape {
  Plan plan;
  uint32_t localStack = 0;  // bytes
  uint32_t sharedBytes = 0;
  uint32_t registers = 0;  // the most for each thread; 0 leaves it to the driver
};

// Suits a launch with this stack size, and also one with the default size for a modest recursion depth.
KernelShape shapeFor(const Program& program, uint32_t stackSize);

}  // namespace rl::cuda
