// Checks each query's ray, which misses if it is faulty, and the order of a query's operations.
//
// Each query gets a variable that tells how far it has come. A commit that is out of order is skipped; other
// operations are harmless already. The order is checked only in a shader that has ir::kQueryRules.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct CheckQueriesPass : llvm::PassInfoMixin<CheckQueriesPass> {
  static llvm::PreservedAnalyses run(llvm::Function& shader, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
