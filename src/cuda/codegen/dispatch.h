// Generates what the scheduler needs of a pipeline: the first half of cuda/scheduler/thread.h.
#pragma once

#include <llvm/IR/Module.h>

#include "cuda/codegen/program.h"

namespace rl::cuda {

std::string nameOfSite(uint32_t site);

// The module holds the program's continuations, each under nameOfSite. Their last rl.* operations go.
void defineDispatch(llvm::Module& module, const Program& program, const Plan& plan);

}  // namespace rl::cuda
