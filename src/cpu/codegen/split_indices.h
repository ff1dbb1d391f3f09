// Turns the address of `array[i + 1]` into that of `array[i]` plus a constant, so that neighbours such as a
// triangle's three indices move together. The two differ only if the sum wraps round to an index of about
// -2^31, which lies in no array.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::cpu {

struct SplitIndicesPass : llvm::PassInfoMixin<SplitIndicesPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::cpu
