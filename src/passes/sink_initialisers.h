// Moves the zeroing of a variable down to where the variable is first needed.
//
// SPIR-V declares all variables at the top of a function. An array that is used only after a trace would
// otherwise carry its zeros across it, and so live in the frame.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct SinkInitialisersPass : llvm::PassInfoMixin<SinkInitialisersPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
