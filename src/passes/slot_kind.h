#pragma once

#include "abi/query.h"

namespace rl::passes {

// What a target's traversal slots are like.
struct SlotKind {
  uint32_t size = abi::kSlotSize;
  // Then only constant offsets may reach into one, so a commit copies the candidate at once.
  bool isInRegisters = false;
};

}  // namespace rl::passes
