// The rules that shader IR obeys on top of LLVM's own.
#pragma once

#include <llvm/IR/Module.h>

#include "support/result.h"

namespace rl::ir {

// Gives the first broken rule, as ErrorKind::InvalidInput. The module must pass LLVM's verifier.
Status lint(const llvm::Module& module);

}  // namespace rl::ir
