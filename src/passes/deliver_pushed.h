// Takes a shader's pushed parameters away again, since all continuations share one signature.
//
// Each use gets a read of its own, rl.root.global or rl.pushed. So no pushed value is live across a stop, and
// none holds a register where it is not needed.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct DeliverPushedPass : llvm::PassInfoMixin<DeliverPushedPass> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);
};

}  // namespace rl::passes
