// Small questions about instructions that many passes ask.
#pragma once

#include "ir/ops.h"

namespace rl::ir {

inline bool isCrossLane(const llvm::Instruction& instruction) { return hasProperty(instruction, kCrossLane); }

// In bytes. The lint allows only variables of a fixed size.
inline uint64_t sizeOf(const llvm::AllocaInst& variable) {
  return *variable.getAllocationSize(variable.getDataLayout());
}

// A phi uses its input at the end of the incoming block.
inline llvm::BasicBlock* blockOfUse(const llvm::Use& use) {
  auto* phi = llvm::dyn_cast<llvm::PHINode>(use.getUser());
  return phi ? phi->getIncomingBlock(use) : llvm::cast<llvm::Instruction>(use.getUser())->getParent();
}

}  // namespace rl::ir
