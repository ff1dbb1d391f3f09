// A call of intel_ray_query_init has one query, which it starts again each time it runs. That fails a loop
// which keeps the queries of earlier rounds. Such a call becomes several, and runs the first of them whose
// query has been abandoned or never used.
#pragma once

#include <llvm/IR/Instructions.h>

namespace rl::opencl {

constexpr unsigned kQueryPoolSize = 8;

// All else that touches queries must have been inlined, and variables promoted.
bool outlivesNextCall(const llvm::CallInst& init);

// `fail` takes a Failure.
void drawFromPool(llvm::CallInst& init, llvm::FunctionCallee fail);

}  // namespace rl::opencl
