// What each rl.query.* operation does to a query's state word and slot.
#pragma once

#include "passes/query_groups.h"
#include "passes/slot_kind.h"

namespace rl::passes {

bool touchesSlot(const llvm::CallInst& operation);

// Replaces the group's allocations and operations. Its queries take the slots from `firstSlot` on.
void lowerQueries(const QueryGroup& group, llvm::AllocaInst& slots, unsigned firstSlot, SlotKind kind);

}  // namespace rl::passes
