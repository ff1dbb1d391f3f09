#include "vulkan/monitor.h"

#include <chrono>

namespace rl::vulkan {

VkResult Monitor::waitOnHost(const Condition& condition, uint64_t nanoseconds) {
  constexpr uint64_t kForEver = INT64_MAX / 2;  // leaves room to add the present time
  auto hasStopped = [&] { return isLost_ && workingQueues_ == 0; };
  auto isOver = [&] { return hasStopped() || condition(); };
  std::unique_lock lock(mutex_);
  if (nanoseconds >= kForEver)
    changed_.wait(lock, isOver);
  else if (nanoseconds == 0 ? !isOver()
                            : !changed_.wait_for(lock, std::chrono::nanoseconds(nanoseconds), isOver))
    return VK_TIMEOUT;
  return hasStopped() ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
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
