// Asks LLVM to unroll short counted loops of nothing but integer arithmetic, such as the rounds of the hash
// that seeds a path tracer's random numbers. Most are a little over its own limit. Unrolled, a hash that a
// shader repeats for each sample is computed once.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct UnrollHashesPass : llvm::PassInfoMixin<UnrollHashesPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
