// Turns rl.subgroup.scan into a ballot and shuffles. A subgroup of up to eight lanes takes a shuffle from
// each and combines them in order; a larger one combines blocks of 1, 2, 4 and so on lanes. Neither way
// depends on the vector width, so floating-point results do not.
#pragma once

#include <llvm/IR/PassManager.h>

#include "abi/invocation.h"

namespace rl::passes {

struct ExpandScansPass : llvm::PassInfoMixin<ExpandScansPass> {
  unsigned subgroupSize = abi::kSubgroupSize;

  // Takes the size, as in `expand-scans<32>`, or nothing.
  static llvm::Expected<ExpandScansPass> parse(llvm::StringRef parameters);

  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) const;
};

}  // namespace rl::passes
