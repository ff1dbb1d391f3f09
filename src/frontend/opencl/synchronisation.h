// Lowers the built-in functions through which work-items meet: atomics, fences, barriers and sub-groups.
#pragma once

#include <llvm/IR/Function.h>

namespace rl::opencl {

void lowerSynchronisation(llvm::Function& function);

}  // namespace rl::opencl
