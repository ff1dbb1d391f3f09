// Bounds on the shapes of code for which some part of a compilation takes more than linear time.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include "support/result.h"

namespace rl::passes {

// Refuses a function with too many branches or stops, or whose branches or loops nest too deep. Takes nearly
// linear time itself.
Status checkLimits(llvm::Module& module);

// Each question to LLVM's scalar evolution about a loop, and each change to one, may walk the whole function.
// So a pass deals with only this many. The others stay as they were written.
constexpr size_t kMostOptimisedLoops = 512;

inline llvm::SmallVector<llvm::Loop*> loopsToOptimise(const llvm::LoopInfo& loops) {
  return llvm::SmallVector<llvm::Loop*>(
      llvm::ArrayRef(loops.getLoopsInPreorder()).take_front(kMostOptimisedLoops));
}

}  // namespace rl::passes
