// Turns a kernel into a compute shader, which reads its arguments from the root words.
#pragma once

#include <llvm/IR/Module.h>

#include "frontend/opencl/program.h"

namespace rl::opencl {

std::string shaderNameOf(std::string_view kernel);

// For a module with flat address spaces and the layout of shader IR.
void makeShader(llvm::Module& module, const Kernel& kernel);

}  // namespace rl::opencl
