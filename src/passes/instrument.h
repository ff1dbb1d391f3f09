// The order of checking mode's passes.
#pragma once

#include "ir/root_signature.h"
#include "passes/runner.h"

namespace rl::passes {

// Takes a front end's module before LLVM has moved anything, so that each check stands where the program made
// its access, and has its line. Does the work of measure-payloads too.
Status instrumentForChecks(PassRunner& runner, const RootSignature& root);

}  // namespace rl::passes
