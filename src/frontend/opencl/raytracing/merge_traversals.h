// Kernels traverse once before their loop and once at its end. Each place would be a continuation of its own,
// with a copy of the loop and its own half-empty batches. So calls that end every way into a block move
// there:
//
//   start(q); sync(q); while (!done(q)) { ...; start(q); sync(q); }
//   while (start(q), sync(q), !done(q)) { ...; }
#pragma once

#include <llvm/IR/Function.h>

namespace rl::opencl {

// Run it before the library is inlined.
void mergeTraversals(llvm::Function& kernel);

}  // namespace rl::opencl
