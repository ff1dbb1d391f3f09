// Turns rl.buffer.address into a bounds check that chooses between the buffer and a spare page.
#pragma once

#include <llvm/IR/PassManager.h>

#include "ir/views.h"

namespace rl::passes {

// Whether the whole access lies within its buffer.
llvm::Value* createIsInside(llvm::IRBuilderBase& builder, const ir::BufferAddressOp& access);

struct LowerBufferAddressesPass : llvm::PassInfoMixin<LowerBufferAddressesPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
