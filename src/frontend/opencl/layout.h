// Takes a module from spir64's data layout to that of shader IR. They differ in vectors, which OpenCL aligns
// to their size, so every offset and size that depends on one is spelled out in bytes.
#pragma once

#include <llvm/IR/Module.h>

namespace rl::opencl {

// Frames and workgroup memory are aligned no further.
constexpr llvm::Align kMaxAlignment = llvm::Align::Constant<16>();

void adoptShaderLayout(llvm::Module& module);

}  // namespace rl::opencl
