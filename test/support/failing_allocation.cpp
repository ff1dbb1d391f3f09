#include "support/failing_allocation.h"

#include <atomic>
#include <cstdlib>
#include <new>
#include <thread>
#include <utility>

namespace {

// Zero if none is to fail.
thread_local uint64_t untilFailure = 0;

// No thread, unless all others are to fail.
std::atomic<std::thread::id> sparedThread;
thread_local bool isRetrying = false;

[[maybe_unused]] void* allocate(size_t size, size_t alignment) {
  bool fails = untilFailure != 0 && --untilFailure == 0;
  if (const std::thread::id spared = sparedThread;
      spared != std::thread::id() && spared != std::this_thread::get_id())
    fails = isRetrying = !isRetrying;
  void* block = fails ? nullptr : std::aligned_alloc(alignment, size);
  if (!block) throw std::bad_alloc();
  return block;
}

}  // namespace

#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
// NOLINTBEGIN(misc-new-delete-overloads): the usual `delete` frees.
void* operator new(size_t size) { return allocate(size, __STDCPP_DEFAULT_NEW_ALIGNMENT__); }
void* operator new(size_t size, std::align_val_t alignment) { return allocate(size, size_t(alignment)); }
// NOLINTEND(misc-new-delete-overloads)
#endif

namespace rl::test {

FailingAllocation::FailingAllocation(uint64_t number) { untilFailure = number; }

bool FailingAllocation::cancel() {
  if (std::exchange(untilFailure, 0) != 0) hasFailed_ = false;
  return hasFailed_;
}

FailingOnOtherThreads::FailingOnOtherThreads() { sparedThread = std::this_thread::get_id(); }

FailingOnOtherThreads::~FailingOnOtherThreads() { sparedThread = std::thread::id(); }

}  // namespace rl::test
