// What takes the traverser's place for a profile or for shuffling.
#pragma once

#include <memory>

#include "cpu/scheduler/launch_state.h"

namespace rl::cpu {

// One thread's.
class Detour {
 public:
  virtual ~Detour() = default;
  virtual void traverse(std::byte* base, std::span<const uint32_t> slots, ResultLists& results) = 0;
};

// Null if the launch needs none.
std::unique_ptr<Detour> detourFor(const LaunchState& launch);

}  // namespace rl::cpu
