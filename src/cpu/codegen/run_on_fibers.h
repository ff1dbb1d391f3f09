// Makes a shader that was kept whole look split to the scheduler; see fibers.h.
//
//   @main:  ...                   @main.whole:   ...
//           rl.suspend(a)   =>                   rlSuspendFiber(fiber, outcome(a, 1))
//           ...                                  ...
//                                 @main:         rlStartFiber(fiber, size, @main.whole, ...)
//                                 @main.resume:  rlResumeFiber(fiber)
//
// It follows lower-continuations.
#pragma once

#include <llvm/IR/PassManager.h>

#include "cpu/shader_layout.h"

namespace rl::cpu {

struct RunOnFibersPass : llvm::PassInfoMixin<RunOnFibersPass> {
  ShaderLayout* layout =
      nullptr;  // gets the sites, and room for the stack. Null for that of a compute shader

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) const;
};

}  // namespace rl::cpu
