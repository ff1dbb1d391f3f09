// Atomic operations that need not lock memory once for each lane.
#pragma once

#include <llvm/IR/PassManager.h>

#include "cpu/codegen/wide_builder.h"

namespace rl::cpu {

// One thread runs the whole of a workgroup. This gives the atomics on its memory the scope "singlethread",
// for which the vectoriser uses plain loads and stores.
struct ScopeAtomicsPass : llvm::PassInfoMixin<ScopeAtomicsPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

bool isWithinThread(const llvm::Instruction& instruction);

// Whether `combineAtomics` can stand for the lanes of this operation, if they all have one address.
bool canCombine(const llvm::AtomicRMWInst& atomic);

// Makes one update for all lanes. Gives what each would have read had they gone in order, if that is used.
llvm::Value* combineAtomics(WideBuilder& builder, const llvm::AtomicRMWInst& atomic, llvm::Value* address,
                            llvm::Value* operands, llvm::Value* mask);

}  // namespace rl::cpu
