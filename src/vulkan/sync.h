// The device's Monitor guards the state of these objects.
#pragma once

#include "vulkan/object.h"

namespace rl::vulkan {

// A fence or an event.
struct Flag {
  explicit Flag(bool isSet) : isSet(isSet) {}
  bool isSet;
};

// A binary semaphore is a timeline whose points are numbered as its signals are submitted.
struct Semaphore {
  Semaphore(bool isTimeline, uint64_t value) : isTimeline(isTimeline), value(value) {}

  uint64_t pointToSignal(uint64_t requested) { return isTimeline ? requested : ++submittedSignals; }
  uint64_t pointToAwait(uint64_t requested) const { return isTimeline ? requested : submittedSignals; }
  void signal(uint64_t point) { value = std::max(value, point); }

  const bool isTimeline;
  uint64_t value;
  uint64_t submittedSignals = 0;
};

}  // namespace rl::vulkan

RL_DEFINE_HANDLE(VkFence, Flag);
RL_DEFINE_HANDLE(VkEvent, Flag);
RL_DEFINE_HANDLE(VkSemaphore, Semaphore);
