// Turns memset and memcpy of constant size into loads and stores of words, which the vectoriser can merge.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::cpu {

struct ExpandMemoryIntrinsicsPass : llvm::PassInfoMixin<ExpandMemoryIntrinsicsPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::cpu
