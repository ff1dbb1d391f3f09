#pragma once

#include <string>

#include "support/result.h"

namespace llvm {
class Module;
}

namespace rl::cuda {

// For the same GPUs and drivers as the code that is compiled ahead of time.
Result<std::string> emitPtx(llvm::Module& module);

}  // namespace rl::cuda
