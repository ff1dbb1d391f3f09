// Reads of a kernel's root words, by byte offset. They are a LaunchWords, and then the arguments.
#pragma once

#include "frontend/opencl/launch.h"
#include "ir/ops.h"

namespace rl::opencl {

inline llvm::Value* createRootRead(llvm::IRBuilderBase& builder, size_t offset, llvm::Type* type) {
  return ir::createOp(builder, ir::Op::RootGlobal, builder.getInt32(offset / sizeof(uint32_t)), type);
}

inline llvm::Value* createRootPointer(llvm::IRBuilderBase& builder, size_t offset,
                                      const llvm::Twine& name = "") {
  return builder.CreateIntToPtr(createRootRead(builder, offset, builder.getInt64Ty()), builder.getPtrTy(),
                                name);
}

}  // namespace rl::opencl
