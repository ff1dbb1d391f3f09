// Which values differ between the lanes of a batch, and which lanes run each block.
//
// The two answers depend on each other, and a value may stay scalar only if the masks that the vectoriser
// really uses agree. That is why they come from one analysis and not from LLVM's.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>

#include "passes/block_nest.h"

namespace rl::cpu {

// The size of all accesses to a variable, if they are plain, aligned and alike and its address has no other
// use; otherwise 0.
uint64_t commonAccessSize(llvm::Value& variable);

// The function must be reducible, in loop-simplified and LCSSA form, and have no switch.
class Divergence {
 public:
  enum class Entry {
    Certain,  // by all lanes that entered its parent in the nest
    Flagged,  // by all lanes of one mask, or by none
    Masked,
  };

  struct BlockPlan {
    Entry entry = Entry::Certain;
    const llvm::BasicBlock* maskOwner = nullptr;  // the first block that has the same lanes
    bool hasOneWayIn = true;                      // all its lanes come along the same edge
  };

  Divergence(llvm::Function& function, const passes::BlockNest& nest, const llvm::LoopInfo& loops,
             bool interleavesFrame);

  bool varies(const llvm::Value* value) const { return varying_.contains(value); }
  const BlockPlan& planOf(const llvm::BasicBlock* block) const { return plans_[nest_.positionOf(block)]; }

  // Whether lanes may leave it at different times.
  bool diverges(const llvm::Loop* loop) const { return divergentLoops_.contains(loop); }
  bool leavesDivergentLoop(const llvm::BasicBlock* from, const llvm::BasicBlock* to) const;

  // A variable whose accesses all have one size is stored with its lanes side by side. An address into it is
  // an offset, and so may be uniform. Null for any other address.
  llvm::Value* interleavedVariable(const llvm::Value* address) const { return interleaved_.lookup(address); }

 private:
  void interleave(llvm::Value& variable);
  bool isSource(const llvm::Instruction& instruction) const;
  void findCertainBlocks();
  void planBlock(unsigned position);
  bool findDivergentLoops();
  void mark(const llvm::Value* value);

  const passes::BlockNest& nest_;
  const llvm::LoopInfo& loops_;
  std::vector<BlockPlan> plans_;
  std::vector<bool> isCertain_;
  llvm::SmallPtrSet<const llvm::Value*, 32> varying_;
  llvm::SmallPtrSet<const llvm::Loop*, 4> divergentLoops_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> interleaved_;
};

}  // namespace rl::cpu
