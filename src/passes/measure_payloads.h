// Notes the sizes of ir/payloads.h, and pads each payload that a shader owns. It follows inlining.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct MeasurePayloadsPass : llvm::PassInfoMixin<MeasurePayloadsPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
