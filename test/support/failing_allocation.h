// Makes allocations fail on demand. A program that links rl_failing_allocation gets an `operator new` of its
// own, which also serves the libraries that it loads.
#pragma once

#include <cstdint>

namespace rl::test {

// While it lives, this thread's allocation of that number, counting from 1, throws std::bad_alloc.
class FailingAllocation {
 public:
  explicit FailingAllocation(uint64_t number);
  FailingAllocation(const FailingAllocation&) = delete;
  ~FailingAllocation() { cancel(); }

  // Returns whether the allocation has failed by now.
  bool cancel();

 private:
  bool hasFailed_ = true;
};

// While it lives, each allocation of every other thread fails the first time that it is tried. For work that
// starts again from its first allocation, up to `mostSpared` now and then succeed in a row.
class FailingOnOtherThreads {
 public:
  explicit FailingOnOtherThreads(uint64_t mostSpared = 1);
  FailingOnOtherThreads(const FailingOnOtherThreads&) = delete;
  ~FailingOnOtherThreads();
};

}  // namespace rl::test
