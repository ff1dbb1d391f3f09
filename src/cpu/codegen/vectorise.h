// Turns each continuation from lower-continuations into an abi::BatchFunction of the same name.
//
// At width 1 that calls the continuation once for each active lane, and so shares nothing with the
// vectoriser, whose oracle it is. Other widths need reducible functions in loop-simplified and LCSSA form,
// with no switch.
#pragma once

#include <llvm/IR/PassManager.h>

#include "cpu/codegen/wide_builder.h"

namespace rl::cpu {

struct VectorisePass : llvm::PassInfoMixin<VectorisePass> {
  VectorShape shape;
  // In lockstep, how many lanes are neighbours in a row of the workgroup; otherwise 0. Such a batch keeps its
  // lanes, so their frames can be interleaved.
  unsigned rowLanes = 0;
  bool entryIsFull = false;  // the first continuation never has an idle lane

  // Takes the width, as in `vectorise<8>` or `vectorise<8;lockstep>`.
  static llvm::Expected<VectorisePass> parse(llvm::StringRef parameters);

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) const;
};

}  // namespace rl::cpu
