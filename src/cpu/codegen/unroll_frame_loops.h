// Unrolls short loops over arrays that lie in a frame or a payload. Each lane has such an array to itself, so
// a loop would gather one word at a time. At constant offsets, four move together.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::cpu {

// For continuations from lower-continuations, in loop-simplified and LCSSA form.
struct UnrollFrameLoopsPass : llvm::PassInfoMixin<UnrollFrameLoopsPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::cpu
