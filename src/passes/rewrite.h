// Pieces that the lowering passes share.
#pragma once

#include <llvm/IR/PassManager.h>

#include "ir/ops.h"

namespace rl::passes {

// Replaces each call to one operation by `lower(builder, call)`, and tells whether there was any.
template <class View, class Lower>
bool lowerEach(llvm::Function& function, Lower lower) {
  llvm::SmallVector<View*> calls = ir::collect<View>(function);
  for (View* call : calls) {
    llvm::IRBuilder<> builder(call);
    ir::replace(call, lower(builder, *call));
  }
  return !calls.empty();
}

// The result of a pass that keeps the control-flow graph.
llvm::PreservedAnalyses preserveControlFlow(bool hasChanged);

// (word & bits) != 0
llvm::Value* createHasAny(llvm::IRBuilderBase& builder, llvm::Value* word, uint32_t bits);

// The value as another type of the same size. Either may hold pointers.
llvm::Value* createSameBits(llvm::IRBuilderBase& builder, llvm::Value* value, llvm::Type* type);

// Pointers to the dispatch's two spare pages.
llvm::Value* createZeroPage(llvm::IRBuilderBase& builder);
llvm::Value* createDiscardPage(llvm::IRBuilderBase& builder);

}  // namespace rl::passes
