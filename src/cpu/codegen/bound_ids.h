// Tells the optimiser the range of each ID within a workgroup. Most clamps on indices into workgroup memory
// then fold away.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::cpu {

struct BoundIdsPass : llvm::PassInfoMixin<BoundIdsPass> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);
};

}  // namespace rl::cpu
