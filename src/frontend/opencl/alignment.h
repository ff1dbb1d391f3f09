// Frames and workgroup memory are aligned to 16 bytes, and OpenCL's types to as many as 128. No access needs
// more than 16, so only a variable whose address can be seen gets more: it is padded, and rounded up to at
// run time.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace rl::opencl {

constexpr llvm::Align kMaxAlignment = llvm::Align::Constant<16>();

// Gives the users of `start`, which is aligned to kMaxAlignment, an address that seems aligned to `wanted`.
// Returns the bytes of padding that this takes.
uint64_t realign(llvm::IRBuilderBase& builder, llvm::Value& start, llvm::Align wanted);

// Realigns private variables, and lets no instruction count on more than kMaxAlignment.
void limitAlignment(llvm::Function& function);

}  // namespace rl::opencl
