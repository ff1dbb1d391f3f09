// Turns variables into values in a function of very many blocks. For each variable, LLVM's own way walks all
// the blocks that follow its first store. This one walks only those in which it is live.
#pragma once

#include <llvm/IR/Dominators.h>
#include <llvm/IR/PassManager.h>

namespace rl::passes {

// Like llvm::PromoteMemToReg, for variables that are only loaded and stored, in a function of any size.
void promote(llvm::ArrayRef<llvm::AllocaInst*> variables, llvm::DominatorTree& dominators);

// Goes before SROA. It leaves to that the functions of fewer blocks, and any variable that is not made of
// plain fields.
struct PromoteVariablesPass : llvm::PassInfoMixin<PromoteVariablesPass> {
  static constexpr unsigned kLeastBlocks = 500;
  unsigned leastBlocks = kLeastBlocks;

  // Takes nothing, or that number.
  static llvm::Expected<PromoteVariablesPass> parse(llvm::StringRef parameters);

  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) const;
};

}  // namespace rl::passes
