// Turns rl.subgroup.scan into one ballot and a shuffle from each lane. Lanes are combined in order, so that
// floating-point results are the same at every vector width.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::cpu {

struct ExpandScansPass : llvm::PassInfoMixin<ExpandScansPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::cpu
