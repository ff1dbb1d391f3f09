// A kernel that fails stores the reason, as launch.h describes, and runs on.
#pragma once

#include <llvm/IR/Function.h>

namespace rl::opencl {

// Replaces the kernel's calls to kFailFunction, and tells whether there was any.
bool lowerFailures(llvm::Function& kernel);

}  // namespace rl::opencl
