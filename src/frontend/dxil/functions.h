// Functions and control flow. Every call is translated in place, so that each pointer and each handle is
// known to be of one variable or resource.
#pragma once

#include "frontend/dxil/translator.h"

namespace rl::dxil {

// Leaves the builder where the entry point has returned.
void translateEntryPoint(Translator& t, llvm::ArrayRef<Meaning> arguments);

}  // namespace rl::dxil
