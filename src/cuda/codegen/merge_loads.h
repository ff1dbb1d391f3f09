// Reads neighbouring words at a device address in rows of 16 bytes, where the address proves to be aligned.
//
// A warp's scattered loads cost the cache as much for a word as for a row. A misaligned row faults, and the
// alignment that shaders declare is often wrong, so it is tested:
//
//   a = load p; b = load p + 4; ...   =>   if (p % 16 == 0) { row = load <4 x i32> p } else { as before }
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::cuda {

struct MergeLoadsPass : llvm::PassInfoMixin<MergeLoadsPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::cuda
