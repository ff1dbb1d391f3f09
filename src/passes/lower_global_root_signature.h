// Turns rl.root.global into an invariant load of the words that follow the dispatch globals.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

// An attribute of a call: its index is cut down to this. The optimiser takes the operation to be safe for any
// index, and would remove a guard that stood in the code.
constexpr const char* kLastRootWord = "rl.last-word";

struct LowerGlobalRootSignaturePass : llvm::PassInfoMixin<LowerGlobalRootSignaturePass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
