// Ends a shader that passes abi::Host::stepLimit, and reports the loop that it is in.
//
// A step is a turn of a loop, and a ray or a call counts as kStepsOfRay. Loops that are plainly short are
// left alone, so that they can still be unrolled.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct CheckStepsPass : llvm::PassInfoMixin<CheckStepsPass> {
  static llvm::PreservedAnalyses run(llvm::Function& shader, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
