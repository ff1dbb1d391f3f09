// Keeps the fields of a payload in values between the stops that pass it, if a callee has been inlined at one
// of them. A field is stored only before such a stop, so what a callee hands back need never reach the frame.
//
// A payload stays as it is if an index into it is not constant, or if two accesses overlap in part.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct SinkPayloadStoresPass : llvm::PassInfoMixin<SinkPayloadStoresPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
