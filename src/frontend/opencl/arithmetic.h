// Gives clang's and libclc's code the arithmetic of shader IR: no poison, no traps, and nothing for which a
// target would call the C library.
#pragma once

#include <llvm/IR/Function.h>

namespace rl::opencl {

// Of an intrinsic: every target has it, or one of the functions below replaces it.
bool isPortable(const llvm::Function& intrinsic);

// Must come before any optimisation, which would exploit what C leaves undefined. A division is guarded
// only once.
void defineArithmetic(llvm::Function& function);

// For scalar code. The native_ functions become those of the shader library, and what is undefined becomes
// zero.
void finishArithmetic(llvm::Function& function);

}  // namespace rl::opencl
