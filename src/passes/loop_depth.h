// Loop analyses take time and memory that grow with the square of the depth, or faster, so it is limited.
#pragma once

#include <llvm/IR/Module.h>

#include "support/result.h"

namespace rl::passes {

constexpr unsigned kMaxLoopDepth = 256;

// Takes nearly linear time, unlike LLVM's LoopInfo.
Status checkLoopDepth(llvm::Module& module);

}  // namespace rl::passes
