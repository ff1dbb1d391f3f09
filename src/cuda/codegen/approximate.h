// Uses the GPU's approximate reciprocal and square root where Vulkan's precision allows: 2.5 units in the
// last place for a division whose divisor is normal, and that of 1 / inversesqrt for a square root.
//
// The first pass runs before the shader library is linked, as that relies on exact arithmetic.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::cuda {

// Puts !fpmath on single-precision divisions and square roots, which can then still be folded exactly.
// A shader that keeps denormals gets none.
struct AllowApproximationPass : llvm::PassInfoMixin<AllowApproximationPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

// Replaces those that have it.
struct ApproximatePass : llvm::PassInfoMixin<ApproximatePass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::cuda
