// LLVM is built without assertions, so tests check the IR after every pass instead.
#pragma once

#include <llvm/IR/PassInstrumentation.h>

#include "support/result.h"

namespace llvm {
class Module;
}

namespace rl::passes {

// Runs LLVM's verifier and then the lint.
Status check(const llvm::Module& module);

// The first pass that leaves bad IR is named in an error to the module's context, and no pass runs after it.
void checkAfterEachPass(llvm::PassInstrumentationCallbacks& callbacks);

}  // namespace rl::passes
