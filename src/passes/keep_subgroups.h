// Makes the lanes of a subgroup meet again before each cross-lane operation.
//
// The scheduler runs a subgroup from the earliest site at which any of its lanes waits. So lanes that parted
// at a stop meet at a yield placed before the operation. A loop gets a yield at its latch as well; without
// it, lanes that have begun the next iteration would count as earlier than those still in this one.
//
// A fragment shader starts in whole subgroups anyway, so it needs none of this if all its cross-lane
// operations come before its stops.
//
// Loops must have single latches. Barriers part no lanes, as the whole workgroup reaches them together.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct KeepSubgroupsPass : llvm::PassInfoMixin<KeepSubgroupsPass> {
  bool alwaysMeet = false;  // for code that runs one lane at a time, whose lanes part everywhere

  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) const;
};

}  // namespace rl::passes
