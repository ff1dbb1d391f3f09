// Gives the continuations of a shader their common signature, and turns what they ask about the launch into
// reads through it:
//
//   i32 outcome(ptr globals, ptr workgroup, ptr invocation, ptr frame)
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::cpu {

// The first two are the same for a whole batch.
enum Parameter : unsigned { kGlobalsParameter, kWorkgroupParameter, kInvocationParameter, kFrameParameter };

struct LowerContinuationsPass : llvm::PassInfoMixin<LowerContinuationsPass> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);
};

}  // namespace rl::cpu
