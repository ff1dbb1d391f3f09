// Finds the instructions that can touch a variable, by following its address.
#pragma once

#include "passes/liveness.h"

namespace rl::passes {

Usage usageOf(llvm::AllocaInst& variable);

}  // namespace rl::passes
