// The extension cl_intel_rt_production. docs/opencl.md describes it.
#pragma once

#include <llvm/IR/Module.h>

#include "support/result.h"

namespace rl::opencl {

// Both are embedded: the text that every program starts with, and the library as bitcode for spir64.
std::string_view rayTracingHeader();
std::string_view rayTracingBitcode();

// For the module as clang made it, once the library is linked: with address spaces, and nothing inlined. It
// leaves calls to rl.* operations and to OpenCL's built-in functions, and in kernels to kFailFunction.
Status resolveRayTracing(llvm::Module& module);

}  // namespace rl::opencl
