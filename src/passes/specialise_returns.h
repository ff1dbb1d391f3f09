// Gives each callee that was inlined into a continuation a copy of it, at a site of its own, in which
// rl.inlined_callee is that callee's number. In the original it is 0. So invocations still regroup by shader.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct SpecialiseReturnsPass : llvm::PassInfoMixin<SpecialiseReturnsPass> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);
};

}  // namespace rl::passes
