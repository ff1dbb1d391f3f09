// Describes the lifetime of each variable on the standard output, for tests.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct PrintLifetimesPass : llvm::PassInfoMixin<PrintLifetimesPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
