// The variables of program scope that can be written, `static` ones of functions too, lie in one block of
// device memory, which all kernels of the program share.
#pragma once

#include <llvm/IR/Module.h>

#include "frontend/opencl/program.h"

namespace rl::opencl {

// For the module as clang made it. Marks each variable with its place in the block.
Result<ProgramVariables> layOutProgramVariables(llvm::Module& module);

// For a shader into which all has been inlined.
void placeProgramVariables(llvm::Function& shader);

}  // namespace rl::opencl
