// Lets variables that are never live together share memory. Small ones are packed side by side into large
// ones, which become byte arrays unless all have one type.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct MergeAllocasPass : llvm::PassInfoMixin<MergeAllocasPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
