// Refuses what is valid OpenCL C and not supported, by its name and its place in the source.
#pragma once

#include <llvm/IR/Module.h>

#include "support/result.h"

namespace rl::opencl {

// "file:line: error: ", or nothing if that is not known.
std::string placeOf(const llvm::Function& function);
std::string placeOf(const llvm::Instruction& instruction);

Status checkParameter(const llvm::Argument& parameter);
Status checkRecursion(llvm::Module& module);

// For a module that holds only what its kernels reach, and in which all that can be has been linked and
// lowered.
Status checkProgram(llvm::Module& module);

}  // namespace rl::opencl
