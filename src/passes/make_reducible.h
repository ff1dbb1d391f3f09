// Gives every cycle one entry. Needs switches to be lowered.
//
// This is LLVM's fix-irreducible, kept from a bug of version 22: where a block branches to two entries of a
// cycle and only one edge is redirected, the phi operands of both edges move, and values are lost.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct MakeReduciblePass : llvm::PassInfoMixin<MakeReduciblePass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
