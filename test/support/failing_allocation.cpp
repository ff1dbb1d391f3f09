#include "support/failing_allocation.h"

#include <cstdlib>
#include <new>
#include <utility>

namespace {

// Zero if none is to fail.
thread_local uint64_t untilFailure = 0;

}  // namespace

#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
// NOLINTNEXTLINE(misc-new-delete-overloads): the usual `delete` frees.
void* operator new(size_t size) {
  const bool fails = untilFailure != 0 && --untilFailure == 0;
  void* block = fails ? nullptr : std::malloc(size);
  if (!block) throw std::bad_alloc();
  return block;
}
#endif

namespace rl::test {

FailingAllocation::FailingAllocation(uint64_t number) { untilFailure = number; }

bool FailingAllocation::cancel() {
  if (std::exchange(untilFailure, 0) != 0) hasFailed_ = false;
  return hasFailed_;
}

}  // namespace rl::test
