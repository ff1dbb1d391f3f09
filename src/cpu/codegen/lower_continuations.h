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
  unsigned lockstepLanes = 0;      // if not 0, rl.subgroup.lane remains, and numbers that many lanes
  bool startsInSubgroups = false;  // each batch of the entry is one whole subgroup, in order

  // Takes nothing, or the lanes.
  static llvm::Expected<LowerContinuationsPass> parse(llvm::StringRef parameters);

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) const;
};

}  // namespace rl::cpu
