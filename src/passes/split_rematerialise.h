// Recomputes values after a stop, where that is cheaper than keeping them in the frame.
#pragma once

#include "passes/split_sites.h"

namespace rl::passes {

void rematerialise(llvm::Function& shader, llvm::ArrayRef<Stop> stops);

}  // namespace rl::passes
