#pragma once

#include "cpu/scheduler/fixed_list.h"
#include "cpu/scheduler/launch_state.h"

namespace rl::cpu {

// Slots that wait for traversal, each with the task that it belongs to.
struct RayList {
  explicit RayList(size_t capacity) : slots(capacity), tasks(capacity) {}

  void add(uint32_t slot, Task task, bool isKept = true) {
    slots.add(slot, isKept);
    tasks.add(task, isKept);
  }

  FixedList<uint32_t> slots;
  FixedList<Task> tasks;
};

inline TraversalResult resultOf(const abi::QueryRecord& record) {
  uint32_t isCandidate = (record.state & abi::kStateControlMask) == abi::kControlContinue;
  uint32_t detail = isCandidate ? abi::kStateProceduralCandidate : abi::kStateStatusMask;
  return TraversalResult(isCandidate * kTriangleCandidate + ((record.state & detail) != 0));
}

}  // namespace rl::cpu
