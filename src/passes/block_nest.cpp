#include "passes/block_nest.h"

#include <llvm/ADT/PostOrderIterator.h>

using namespace llvm;

namespace rl::passes {

BlockNest::BlockNest(Function& function, const DominatorTree& dominators, const LoopInfo& loops) {
  struct Children {
    SmallVector<BasicBlock*, 2> inside, afterLoop;
  };
  DenseMap<BasicBlock*, Children> children;
  for (BasicBlock* block : post_order(&function)) {
    if (block->isEntryBlock()) continue;
    BasicBlock* parent = dominators[block]->getIDom()->getBlock();
    Loop* left = nullptr;
    for (Loop* loop = loops.getLoopFor(parent); loop && !loop->contains(block); loop = loop->getParentLoop())
      left = loop;
    (left ? children[left->getHeader()].afterLoop : children[parent].inside).push_back(block);
  }

  // Children are listed last first, which is how a stack wants them.
  SmallVector<std::pair<BasicBlock*, unsigned>> stack{{&function.getEntryBlock(), 0}};
  while (!stack.empty()) {
    auto [block, parent] = stack.pop_back_val();
    unsigned position = nodes_.size();
    positions_[block] = position;
    nodes_.push_back({block, parent, position + 1});
    Children& own = children[block];
    for (BasicBlock* child : concat<BasicBlock*>(own.afterLoop, own.inside))
      stack.emplace_back(child, position);
  }
  for (const Node& node : reverse(nodes_))
    nodes_[node.parent].end = std::max(nodes_[node.parent].end, node.end);
}

}  // namespace rl::passes
