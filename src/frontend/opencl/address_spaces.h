// Puts all pointers in one address space, as shader IR has them. Local variables are marked as such, loads of
// constant memory become invariant, and an event becomes a pointer, as it is in libclc.
#pragma once

#include <llvm/IR/Module.h>

namespace rl::opencl {

void flattenAddressSpaces(llvm::Module& module);

}  // namespace rl::opencl
