// Where a ray-tracing shader finds its arguments and the ray that invoked it.
#pragma once

#include "ir/continuations.h"

namespace rl::passes {

// The address of a field of the trace slot's abi::QueryRecord.
inline llvm::Value* createTraceField(llvm::IRBuilderBase& builder, size_t offset) {
  return ir::createInvocationField(builder, abi::kTraceSlotOffset + offset);
}

// The address of a field of abi::FrameArguments.
inline llvm::Value* createArgumentField(llvm::IRBuilderBase& builder, size_t offset) {
  return ir::createOffset(builder, ir::createOp(builder, ir::Op::Frame), offset);
}

// Invariant, so that it is read again after a stop and never spilled.
inline llvm::Value* createPayloadAddress(llvm::IRBuilderBase& builder) {
  return ir::createInvariantLoad(builder, builder.getPtrTy(),
                                 createArgumentField(builder, offsetof(abi::FrameArguments, payload)));
}

}  // namespace rl::passes
