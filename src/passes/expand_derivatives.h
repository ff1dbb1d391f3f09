// Turns rl.derivative into shuffles, for a target that has no quicker form of it.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct ExpandDerivativesPass : llvm::PassInfoMixin<ExpandDerivativesPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
