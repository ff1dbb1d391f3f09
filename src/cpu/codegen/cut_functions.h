// Cuts each huge function into parts that it calls, since many steps of LLVM's back end are quadratic in the
// size of a function or a block.
//
//   @f:  A: %x = ...           @f:       memory = alloca; next = 1
//           br B                         while (next) next = the part that has `next`(..., memory, next)
//        B: use %x       =>    @f.part:  1: %x = ...; store %x, memory + 0; ret 2
//           ret                @f.part:  2: use (load memory + 0); ret 0
//
// Each edge between two parts gets a number. Cuts avoid loops where they can. Functions must be reducible,
// and have no lifetime markers.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::cpu {

struct CutFunctionsPass : llvm::PassInfoMixin<CutFunctionsPass> {
  // A part has up to about twice this many instructions. A function of no more than eight times as many
  // stays whole.
  unsigned partSize = 2048;

  // Takes nothing, or that size.
  static llvm::Expected<CutFunctionsPass> parse(llvm::StringRef parameters);

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) const;
};

}  // namespace rl::cpu
