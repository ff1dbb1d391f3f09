// Inlines every defined function into the shaders, and removes it. A shader that would grow past a limit is
// refused before any work is done, since a few nested calls can describe billions of instructions.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

// False also if there is recursion.
bool fitsWhenInlined(llvm::Module& module);

struct InlineAllPass : llvm::PassInfoMixin<InlineAllPass> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);
};

}  // namespace rl::passes
