// Turns every stop into stores of its request and an rl.suspend. This lets payloads and slots escape, so it
// runs just before the split.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct LowerStopsPass : llvm::PassInfoMixin<LowerStopsPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
