// Turns a continuation's ballots, shuffles and subgroup barriers into a warp's. Scans must have been
// expanded, and loops must be natural, with single latches.
//
// PTX does not promise that lanes which have parted meet again, so they are made to. All the lanes that
// entered the continuation vote before each block that has such operations, at the latches of the loops round
// it, and at the end. Those at the earliest place go on, as the active lanes, and the others vote again.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::cuda {

struct LowerSubgroupsPass : llvm::PassInfoMixin<LowerSubgroupsPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::cuda
