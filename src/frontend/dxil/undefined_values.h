// DXC keeps a payload's fields in values, and stores them all before each trace. One that is not yet written
// is an undefined input of a phi, which becomes a zero here and would pass for a write in checking mode.
#pragma once

#include <llvm/IR/Instructions.h>

namespace rl::dxil {

struct UndefinedInput {
  llvm::PHINode* phi;  // of the translation
  llvm::BasicBlock* from;
};

// Makes each store of such an input leave its payload as it is.
void skipUndefinedStores(llvm::ArrayRef<UndefinedInput> inputs);

}  // namespace rl::dxil
