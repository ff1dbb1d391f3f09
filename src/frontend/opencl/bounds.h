// Keeps each access inside the variable that its pointer comes from: private, local, constant or of program
// scope. One that would leave reaches some place in that variable instead. One that provably stays is left as
// it is.
//
// Pointers are followed through offsets, selects and phis. One that may be a buffer's, or that has been
// through memory or an integer, is not confined.
#pragma once

#include <llvm/IR/Function.h>

namespace rl::opencl {

// For a function into which all has been inlined.
void confineAccesses(llvm::Function& function);

}  // namespace rl::opencl
