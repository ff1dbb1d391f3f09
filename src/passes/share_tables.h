// Replaces a variable that only ever holds a copy of a constant table with that table.
//
// Before SPIR-V 1.4, glslang copies a whole table for each look-up. LLVM would see through that, but for the
// zeroing with which every variable starts.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct ShareTablesPass : llvm::PassInfoMixin<ShareTablesPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
