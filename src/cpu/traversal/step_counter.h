// Measures how much work rays are: the nodes, leaves, boxes and instances that each visits.
#pragma once

#include <cstddef>

#include "abi/query.h"

namespace rl::cpu {

struct alignas(abi::kSlotAlignment) CountedSlot {
  std::byte slot[abi::kSlotSize];
  uint32_t steps;
};

// Takes copies of the slots that a Traverser is given, and adds the steps that lie before each one's next
// result. A paused ray gets none, since they were counted when it set out.
void countSteps(CountedSlot* slots, size_t count);

}  // namespace rl::cpu
