// Bounds on the shapes of code for which some part of a compilation takes more than linear time.
#pragma once

#include <llvm/IR/Module.h>

#include "support/result.h"

namespace rl::passes {

// Refuses a function with too many branches or stops, or whose branches or loops nest too deep. Takes nearly
// linear time itself. The front ends have inlined the shader's own functions by then.
Status checkLimits(llvm::Module& module);

}  // namespace rl::passes
