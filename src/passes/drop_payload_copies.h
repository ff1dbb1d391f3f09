// Removes stores that put back into a shader's payload what it already holds. DXC copies a whole payload in
// and out, which would count as a use of fields that a smaller payload of the caller lacks.
//
// A payload stays as it is if it is passed on, or if an index into it is not constant.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct DropPayloadCopiesPass : llvm::PassInfoMixin<DropPayloadCopiesPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
