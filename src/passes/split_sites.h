// Decides where a shader's continuations start.
#pragma once

#include <llvm/IR/Function.h>

#include "abi/invocation.h"

namespace rl::passes {

// The stop's block ends in a branch to `resume`, which has no other predecessor.
struct Stop {
  llvm::CallInst* suspend;
  llvm::BasicBlock* resume;
};

// Cuts the block after each rl.suspend, adds a yield before each large region that several stops reach, and
// returns all stops in BlockNest's order. Stop i is site i + 1.
std::vector<Stop> placeStops(llvm::Function& shader);

bool endsInStop(const llvm::BasicBlock& block);

// The blocks that can run from `start` before the next stop, beginning with `start`.
llvm::SmallVector<llvm::BasicBlock*> regionFrom(llvm::BasicBlock* start);

}  // namespace rl::passes
