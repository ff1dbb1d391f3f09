// Gives each ray-tracing shader the form that the scheduler calls: no parameters, and rl.leave at each end.
//
// Arguments come from the frame. Values of the incoming ray are read from the trace slot at the entry,
// because a nested trace overwrites it. Runs after fuse-any-hit.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct LowerRayStagesPass : llvm::PassInfoMixin<LowerRayStagesPass> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);
};

}  // namespace rl::passes
