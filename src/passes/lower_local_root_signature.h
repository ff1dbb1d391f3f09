// Turns rl.root.local into loads from the shader record. The scheduler names the record only at the entry of
// a shader, so its address is captured there.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct LowerLocalRootSignaturePass : llvm::PassInfoMixin<LowerLocalRootSignaturePass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
