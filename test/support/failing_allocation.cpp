#include "support/failing_allocation.h"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <new>
#include <thread>
#include <utility>

namespace {

// Zero if none is to fail.
thread_local uint64_t untilFailure = 0;

// No thread, unless all others are to fail.
std::atomic<std::thread::id> sparedThread;
std::atomic<uint64_t> longestRun;
thread_local uint64_t failures = 0, leftOfRun = 0;

// The runs between failures are 1, 2, 1, 4, 1, 2, 1, 8... allocations long.
bool endsRun() {
  if (leftOfRun == 0) {
    leftOfRun = std::min(uint64_t{1} << std::countr_zero(++failures), longestRun.load());
    return true;
  }
  --leftOfRun;
  return false;
}

void throwIfDue() {
  bool fails = untilFailure == 1;
  if (untilFailure != 0) --untilFailure;
  if (const std::thread::id spared = sparedThread;
      spared != std::thread::id() && spared != std::this_thread::get_id())
    fails = endsRun();
  if (fails) throw std::bad_alloc();
}

// The C++ library's, or a sanitizer's.
template <class... Parameters>
auto usualNew(const char* symbol) {
  return reinterpret_cast<void* (*)(Parameters...)>(dlsym(RTLD_NEXT, symbol));
}

}  // namespace

// NOLINTBEGIN(misc-new-delete-overloads): the usual `delete` frees.
void* operator new(size_t size) {
  static auto* const kUsual = usualNew<size_t>("_Znwm");
  throwIfDue();
  return kUsual(size);
}

void* operator new(size_t size, std::align_val_t alignment) {
  static auto* const kUsual = usualNew<size_t, std::align_val_t>("_ZnwmSt11align_val_t");
  throwIfDue();
  return kUsual(size, alignment);
}
// NOLINTEND(misc-new-delete-overloads)

namespace rl::test {

FailingAllocation::FailingAllocation(uint64_t number) { untilFailure = number; }

bool FailingAllocation::cancel() {
  if (std::exchange(untilFailure, 0) != 0) hasFailed_ = false;
  return hasFailed_;
}

FailingOnOtherThreads::FailingOnOtherThreads(uint64_t mostSpared) {
  longestRun = mostSpared;
  sparedThread = std::this_thread::get_id();
}

FailingOnOtherThreads::~FailingOnOtherThreads() { sparedThread = std::thread::id(); }

}  // namespace rl::test
