// Turns a shader's built-ins, workgroup memory, barriers and atomics into the GPU's own. It runs before the
// split, so that a barrier is no stop.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::cuda {

struct LowerToWarpsPass : llvm::PassInfoMixin<LowerToWarpsPass> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);
};

}  // namespace rl::cuda
