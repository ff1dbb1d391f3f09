// Turns rl.subgroup.scan into one ballot and a shuffle from each lane. Lanes are combined in order, so that
// floating-point results are the same at every vector width.
#pragma once

#include <llvm/IR/PassManager.h>

#include "abi/invocation.h"

namespace rl::passes {

struct ExpandScansPass : llvm::PassInfoMixin<ExpandScansPass> {
  unsigned subgroupSize = abi::kSubgroupSize;

  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) const;
};

}  // namespace rl::passes
