#pragma once

#include <llvm/IR/Module.h>

#include "cpu/shader_layout.h"

namespace rl::cpu {

// Takes a module of one split shader. Leaves `lanes` at its default.
ShaderLayout describeShader(llvm::Module& module);

}  // namespace rl::cpu
