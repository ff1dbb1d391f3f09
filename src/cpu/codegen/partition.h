// Divides the blocks of a reducible function into runs of about one size.
#pragma once

#include "passes/block_nest.h"

namespace rl::cpu {

struct Partition {
  // Only a loop's back edge leads to an earlier part.
  std::vector<llvm::SmallVector<llvm::BasicBlock*>> parts;
  // For each value that another block or a phi uses: no later part needs it.
  llvm::DenseMap<const llvm::Value*, unsigned> lastPart;
};

// Long blocks are split first, and unreachable ones removed. A part has from `size` instructions to about
// twice as many, and ends in as few loops as that allows.
Partition partition(llvm::Function& function, unsigned size);

}  // namespace rl::cpu
