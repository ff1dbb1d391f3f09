// Turns rl.root.global into an invariant load of the words that follow the dispatch globals.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct LowerGlobalRootSignaturePass : llvm::PassInfoMixin<LowerGlobalRootSignaturePass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
