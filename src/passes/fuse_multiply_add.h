// Turns a * b + c into llvm.fma where both operations may contract and the product has no other use, and then
// forbids any further contraction. Deciding here gives every target and vector width the same rounding.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct FuseMultiplyAddPass : llvm::PassInfoMixin<FuseMultiplyAddPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
