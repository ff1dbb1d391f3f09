// A short fragment shader can be over sooner than its parameters are delivered, and does better to pull.
#pragma once

#include "passes/push_options.h"

namespace llvm {
class Function;
}

namespace rl::passes {

// The units of constants that are worth pushing to the shader.
uint32_t pushThresholdOf(llvm::Function& shader, const PushOptions& options);

}  // namespace rl::passes
