#include "passes/subprograms.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace rl::passes {

void giveOwnSubprogram(Function& function, const DISubprogram* original) {
  if (!original) return;
  DISubprogram* own = MDNode::replaceWithDistinct(original->clone());
  own->replaceRetainedNodes({});
  function.setSubprogram(own);
  DenseMap<const MDNode*, MDNode*> scopes;
  for (Instruction& instruction : instructions(function)) {
    instruction.dropDbgRecords();
    if (const DebugLoc& location = instruction.getDebugLoc())
      instruction.setDebugLoc(
          DebugLoc::replaceInlinedAtSubprogram(location, *own, own->getContext(), scopes));
  }
}

}  // namespace rl::passes
