#include "vulkan/monitor.h"

#include <chrono>

#include "vulkan/errors.h"

namespace rl::vulkan {
namespace {

// Not a std::bad_alloc: those who catch that tidy up in commands and resources, which a program that has
// given up has destroyed.
struct WorkDropped : std::exception {
  const char* what() const noexcept override { return "device lost"; }
};

}  // namespace

VkResult Monitor::waitOnHost(const Condition& condition, uint64_t nanoseconds) {
  constexpr uint64_t kForEver = INT64_MAX / 2;  // leaves room to add the present time
  auto hasStopped = [&] { return isLost_ && workingQueues_ == 0; };
  bool isMet = false;
  auto isOver = [&] {
    return hasStopped() || (isMet = condition()) || (shortage_ != Shortage::None && !isLost_);
  };
  std::unique_lock lock(mutex_);
  if (shortage_ == Shortage::Reported) {
    shortage_ = Shortage::None;
    ++retries_;
    changed_.notify_all();
  }
  if (nanoseconds >= kForEver)
    changed_.wait(lock, isOver);
  else if (nanoseconds == 0 ? !isOver()
                            : !changed_.wait_for(lock, std::chrono::nanoseconds(nanoseconds), isOver))
    return VK_TIMEOUT;
  if (hasStopped()) return VK_ERROR_DEVICE_LOST;
  if (isMet) return VK_SUCCESS;
  shortage_ = Shortage::Reported;
  return report(std::bad_alloc());
}

VkResult Monitor::waitOrLose(const Condition& condition) {
  {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return isLost_ || condition() || shortage_ != Shortage::None; });
    if (!isLost_ && condition()) return VK_SUCCESS;
  }
  lose({ErrorKind::OutOfMemory, "out of memory"});  // says nothing if it is lost already
  return waitOnHost(condition);
}

void Monitor::awaitMemory() {
  std::unique_lock lock(mutex_);
  if (shortage_ == Shortage::None) shortage_ = Shortage::Unreported;
  changed_.notify_all();
  changed_.wait(lock, [&, seen = retries_] { return isLost_ || retries_ != seen; });
  if (isLost_) throw WorkDropped();
}

Status Monitor::waitOnQueue(const Condition& condition) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return isLost_ || condition(); });
  if (isLost_) return Error{ErrorKind::DeviceLost, "device lost"};
  return {};
}

// Not under the lock: a callback may wait for a thread of the application that is calling Vulkan.
void Monitor::lose(const Error& cause) {
  bool isFirst = false;
  change([&] { isFirst = !isLost_.exchange(true); });
  if (isFirst) messengers_.report(cause);
}

void Monitor::close() {
  change([&] { isLost_ = true; });
}

}  // namespace rl::vulkan
