#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>

#include "support/result.h"
#include "support/shortage.h"
#include "vulkan/messengers.h"

namespace rl::vulkan {

// Guards all of a device that anything can wait for: submissions, fences, semaphores, events, queries and the
// loss of the device. With one lock, a thread can wait for any mix of them. Conditions and edits run under
// the lock, and on a queue they must not allocate.
class Monitor final : public ShortageHandler {
 public:
  using Condition = std::function<bool()>;

  explicit Monitor(const Messengers& messengers) : messengers_(messengers) {}

  // Runs `edit` under the lock and wakes whoever waits.
  template <class Edit>
  void change(Edit edit) {
    {
      std::scoped_lock lock(mutex_);
      edit();
    }
    changed_.notify_all();
  }

  // For the application: VK_SUCCESS, VK_TIMEOUT, VK_ERROR_OUT_OF_HOST_MEMORY or VK_ERROR_DEVICE_LOST. As it
  // may then free what queues use, it hears of a loss only when all of them have stopped.
  VkResult waitOnHost(const Condition& condition, uint64_t nanoseconds = UINT64_MAX);
  VkResult status() {
    return waitOnHost([] { return true; });
  }

  // For a call that cannot ask the application to wait again. If a queue is paused meanwhile, the device is
  // lost. The work does not go on, since the application may have given up and destroyed what it uses.
  VkResult waitOrLose(const Condition& condition);

  // For queues. Fails as soon as the device is lost.
  Status waitOnQueue(const Condition& condition);

  // Vulkan lets a wait fail, but only a lost device may drop work that was submitted. So the work pauses, a
  // wait tells the application why, and its next wait or submission lets the work try again.
  void awaitMemory() override;

  // A queue calls these under the lock, when it takes a submission and when it lets go of it.
  void beginWork() { ++workingQueues_; }
  void endWork() { --workingQueues_; }

  // Reports the first cause only. A queue calls it before `endWork`, so the report precedes any wait's end.
  void lose(const Error& cause);

  // Stops the queues as a loss does, but silently.
  void close();

  bool isLost() const { return isLost_; }

 private:
  enum class Shortage { None, Unreported, Reported };

  const Messengers& messengers_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<bool> isLost_ = false;
  unsigned workingQueues_ = 0;
  Shortage shortage_ = Shortage::None;
  uint64_t retries_ = 0;
};

}  // namespace rl::vulkan
