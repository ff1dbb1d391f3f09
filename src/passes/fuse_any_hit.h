// Expands each rl.report_hit of an intersection shader, and inlines there the any-hit shader, if the module
// has one. That shader then no longer exists on its own.
//
//   if (tmin <= t && t <= closest && (opaque || any-hit does not ignore)) {
//     commit t, the hit kind and the attributes
//     if (any-hit ended the search || the ray stops at its first hit) leave
//   }
//
// Both shaders must have had their functions inlined.
#pragma once

#include <llvm/IR/PassManager.h>

#include "abi/invocation.h"

namespace rl::passes {

// Each instruction that ends an any-hit shader, with what it decides.
llvm::SmallVector<std::pair<llvm::Instruction*, abi::Action>> verdictsOf(llvm::Function& anyHit);

struct FuseAnyHitPass : llvm::PassInfoMixin<FuseAnyHitPass> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);
};

}  // namespace rl::passes
