// Tells LLVM which memory each pointer is in and how frames are aligned, so that accesses need not be generic
// and can be merged. It also takes !invariant.load from the invocation and its frame: once continuations are
// inlined into the scheduler's loop, those do change.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::cuda {

// Before the split: aligns the variables that become payloads to kFrameAlignment.
struct AlignPayloadsPass : llvm::PassInfoMixin<AlignPayloadsPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

struct PlaceMemoryPass : llvm::PassInfoMixin<PlaceMemoryPass> {
  bool hasLocalStack = true;  // otherwise frames are in global memory

  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) const;
};

}  // namespace rl::cuda
