// Within each block, brings together the loads, and the stores, that are at constant offsets from one
// address. The vectoriser moves such a run with one wide access for each lane and a transposition.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::cpu {

struct ClusterAccessesPass : llvm::PassInfoMixin<ClusterAccessesPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::cpu
