// What outlasts a stop.
#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/MapVector.h>

#include "passes/split_sites.h"

namespace rl::passes {

// Sets of blocks are indexed by BasicBlock::getNumber.
struct Crossing {
  llvm::BitVector stops;  // that the value is live across
  llvm::BitVector liveIn;
  llvm::BitVector liveOut;
};

// In an order that puts definitions before their uses.
using Crossings = llvm::MapVector<llvm::Instruction*, Crossing>;

// The values, variables' addresses aside, with a stop on some path from their definition to a use.
Crossings findCrossings(llvm::Function& shader, llvm::ArrayRef<Stop> stops);

// Whether another continuation or shader may see the variable.
bool outlastsStop(llvm::AllocaInst& variable, const Crossings& spilled);

}  // namespace rl::passes
