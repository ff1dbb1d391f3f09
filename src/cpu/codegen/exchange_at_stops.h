// For code that runs one lane at a time: turns ballots and shuffles into stops, at which the scheduler hands
// each lane the values of all. Runs after keep-subgroups and expand-scans.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::cpu {

struct ExchangeAtStopsPass : llvm::PassInfoMixin<ExchangeAtStopsPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::cpu
