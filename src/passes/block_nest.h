// Orders the blocks of a reducible function as structured code would: every edge but a loop's back edge leads
// forward, each loop is contiguous, and the blocks that a block dominates follow it directly, except that
// those outside its loop wait for the loop's end.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace rl::passes {

class BlockNest {
 public:
  struct Node {
    llvm::BasicBlock* block;
    unsigned parent;  // the immediate dominator, or the header of the outermost loop that lies between
    unsigned end;     // one past the last descendant
  };

  BlockNest(llvm::Function& function, const llvm::DominatorTree& dominators, const llvm::LoopInfo& loops);

  llvm::ArrayRef<Node> nodes() const { return nodes_; }
  unsigned positionOf(const llvm::BasicBlock* block) const { return positions_.at(block); }
  unsigned endOf(const llvm::Loop& loop) const { return positionOf(loop.getHeader()) + loop.getNumBlocks(); }

 private:
  std::vector<Node> nodes_;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> positions_;
};

}  // namespace rl::passes
