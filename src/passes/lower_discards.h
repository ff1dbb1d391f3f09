// Gives a fragment shader one end, at which all its outputs are written, and takes care of its helpers.
//
// A helper is needed only while a cross-lane operation may still follow. Until then it skips stores and
// atomics. After that it goes straight to the end, and so does a fragment that is demoted: neither loops
// nor traces anything for nothing. A shader that can discard gets the attribute ir::kDiscards, and the
// output abi::kSampleMaskOutput.
// Helpers stay if all that is left is arithmetic, and reads through fixed descriptors.
//
// It leaves variables for SROA.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct LowerDiscardsPass : llvm::PassInfoMixin<LowerDiscardsPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
