// Turns each rl.host into a call of abi::Host::call, and its site into a constant of the shader. The
// vectoriser repeats such a call for each active lane.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::cpu {

struct LowerHostCallsPass : llvm::PassInfoMixin<LowerHostCallsPass> {
  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);
};

bool callsHost(const llvm::Module& module);

}  // namespace rl::cpu
