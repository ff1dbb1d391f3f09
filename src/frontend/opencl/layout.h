// Takes a module from spir64's data layout to that of shader IR. They differ in vectors, which OpenCL aligns
// to their size, so every offset and size that depends on one is spelled out in bytes.
#pragma once

#include <llvm/IR/Module.h>

namespace rl::opencl {

void adoptShaderLayout(llvm::Module& module);

}  // namespace rl::opencl
