// Reports a barrier that only part of a workgroup reaches.
//
// Before it, each invocation adds a number that names the barrier to a sum in workgroup memory. After it, the
// sum must have grown by that number for each of them. Two sums take turns, since some invocations reach the
// next barrier before others have looked.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct CheckBarriersPass : llvm::PassInfoMixin<CheckBarriersPass> {
  static llvm::PreservedAnalyses run(llvm::Function& shader, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
