// Decides where a shader's ray queries traverse.
//
// A compute shader whose invocations are independent, and which needs one slot, suspends at rl.traverse and
// uses the thread's own slot: its lanes then meet at one traversal, whichever query they are in. Any other
// shader calls the traversal in place.
#pragma once

#include <llvm/IR/PassManager.h>

#include "cuda/traversal/slot.h"
#include "passes/slot_kind.h"

namespace rl::cuda {

// There is room for the stack, for slots that are chosen at run time.
constexpr passes::SlotKind kSlotKind{.size = llvm::alignTo(sizeof(Slot) + sizeof(Stack), abi::kSlotAlignment),
                                     .isInRegisters = true};

struct LowerTraversalsPass : llvm::PassInfoMixin<LowerTraversalsPass> {
  static llvm::PreservedAnalyses run(llvm::Function& shader, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::cuda
