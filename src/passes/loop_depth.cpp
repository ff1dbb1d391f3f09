#include "passes/loop_depth.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace rl::passes {
namespace {

// Finds inner loops first, and folds each into its header, so that no block is walked twice.
bool nestsTooDeep(Function& function) {
  const DominatorTree tree(function);
  DenseMap<BasicBlock*, BasicBlock*> foldedInto;
  DenseMap<BasicBlock*, unsigned> depthInside;
  for (const DomTreeNode* node : post_order(tree.getRootNode())) {
    BasicBlock* header = node->getBlock();
    SmallVector<BasicBlock*> pending;
    copy_if(predecessors(header), std::back_inserter(pending),
            [&](BasicBlock* latch) { return tree.dominates(header, latch); });
    unsigned depth = 0;
    while (!pending.empty()) {
      BasicBlock* block = pending.pop_back_val();
      if (!tree.isReachableFromEntry(block)) continue;
      while (BasicBlock* outer = foldedInto.lookup(block)) block = outer;
      depth = std::max(depth, depthInside.lookup(block) + 1);
      if (block == header) continue;
      foldedInto[block] = header;
      append_range(pending, predecessors(block));
    }
    if (depth > kMaxLoopDepth) return true;
    depthInside[header] = depth;
  }
  return false;
}

}  // namespace

Status checkLoopDepth(Module& module) {
  for (Function& function : module)
    if (function.size() > kMaxLoopDepth && nestsTooDeep(function))
      return invalidInput("loops nest more than ", kMaxLoopDepth, " deep");
  return {};
}

}  // namespace rl::passes
