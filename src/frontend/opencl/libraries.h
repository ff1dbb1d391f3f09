// Links what a program calls of libraries of bitcode.
#pragma once

#include <llvm/IR/Module.h>

#include "support/result.h"

namespace rl::opencl {

// Both are embedded: the folder library, and libclc as it is built for no particular NVIDIA GPU.
std::string_view ownBitcode();
std::string_view libclcBitcode();

Status linkLibrary(llvm::Module& module, std::string_view bitcode);

// libclc numbers its address spaces differently, so a call may not match its callee's type until they are
// flattened.
Status linkLibclc(llvm::Module& module);

}  // namespace rl::opencl
