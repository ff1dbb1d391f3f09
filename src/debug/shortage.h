// How the debugging tools keep their books when memory is short.
#pragma once

#include <cstdio>
#include <mutex>

#include "support/shortage.h"

namespace rl::debug {

// The application's calls take these locks too, so a queue lets go of one while it waits for memory, and then
// starts `action` again. A failed call must have changed nothing.
template <class Action>
auto whileLocked(std::mutex& mutex, const Action& action) {
  return untilAllocated([&] {
    const ShortageScope neverWaits(nullptr);
    std::scoped_lock lock(mutex);
    return action();
  });
}

// For what is written when a device is destroyed, which cannot fail.
template <class Action>
void writeLastNotes(const Action& action) {
  try {
    action();
  } catch (const std::bad_alloc&) {
    std::fputs("raylathe: error: out of memory, so the last notes on this device are missing\n", stderr);
  }
}

}  // namespace rl::debug
