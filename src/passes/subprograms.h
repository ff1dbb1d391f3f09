#pragma once

#include <llvm/IR/Function.h>

namespace rl::passes {

// For a function that is made of another's code, since no two may share a subprogram. It keeps its lines, but
// loses its variables. `original` may be null.
void giveOwnSubprogram(llvm::Function& function, const llvm::DISubprogram* original);

}  // namespace rl::passes
