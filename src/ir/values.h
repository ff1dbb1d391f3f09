// Small things that many passes ask of instructions, or make.
#pragma once

#include "ir/views.h"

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

inline llvm::CallInst* createBuiltin(llvm::IRBuilderBase& builder, Builtin builtin, unsigned component = 0) {
  return createOp(builder, Op::Builtin, {builder.getInt32(uint32_t(builtin)), builder.getInt32(component)});
}

}  // namespace rl::ir
