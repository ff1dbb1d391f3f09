// Describes kernels, from the metadata and the debug information that clang gives them.
#pragma once

#include <llvm/IR/Function.h>

#include "frontend/opencl/program.h"

namespace rl::opencl {

// spir64's numbers for address spaces.
constexpr unsigned kConstantSpace = unsigned(AddressSpace::Constant);
constexpr unsigned kLocalSpace = unsigned(AddressSpace::Local);

bool isKernel(const llvm::Function& function);

Result<Kernel> describeKernel(const llvm::Function& function);

}  // namespace rl::opencl
