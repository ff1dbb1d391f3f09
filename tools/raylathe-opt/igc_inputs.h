#pragma once

#include <llvm/IR/Module.h>

namespace rl {

// Makes each function a shader of a graphics stage, and turns Intel's intrinsics for runtime values and stage
// inputs into operations that push analysis knows.
void importIgcInputs(llvm::Module& module, llvm::StringRef stage);

}  // namespace rl
