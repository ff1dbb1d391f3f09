// Lets work that can be neither refused nor undone wait for memory, instead of failing half-way.
#pragma once

#include <new>

#include "support/result.h"

namespace rl {

class ShortageHandler {
 public:
  // Called by a thread whose allocation has failed. Blocks until it should try again, or gives up by
  // throwing.
  virtual void awaitMemory() = 0;

 protected:
  ~ShortageHandler() = default;
};

// Gives this thread a handler, or none, for a while. Work that it shares with a WorkerPool has the same one.
class ShortageScope {
 public:
  explicit ShortageScope(ShortageHandler* handler);
  ShortageScope(const ShortageScope&) = delete;
  ~ShortageScope();

  static ShortageHandler* current();

 private:
  ShortageHandler* outer_;
};

// False if this thread has no handler.
bool awaitMemory();

// Calls `allocate` until it neither throws std::bad_alloc nor gives ErrorKind::OutOfMemory; only once if this
// thread has no handler. A failed call must have changed nothing.
template <class Allocate>
auto untilAllocated(const Allocate& allocate) {
  for (;;) {
    try {
      auto result = allocate();
      if constexpr (requires { result.error(); })
        if (!result && result.error().kind == ErrorKind::OutOfMemory && awaitMemory()) continue;
      return result;
    } catch (const std::bad_alloc&) {
      if (!awaitMemory()) throw;
    }
  }
}

}  // namespace rl
