// Turns rl.buffer.address into a bounds check that chooses between the buffer and a spare page.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct LowerBufferAddressesPass : llvm::PassInfoMixin<LowerBufferAddressesPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
