#pragma once

#include <list>
#include <optional>
#include <thread>
#include <vector>

#include "device/device.h"
#include "vulkan/mapping.h"
#include "vulkan/monitor.h"

namespace rl::vulkan {

struct SemaphorePoint {
  VkSemaphore semaphore;
  uint64_t value;
};

struct SparseBinding {
  Mapping* resource;
  VkSparseMemoryBind blocks;
};

struct Submission {
  std::vector<SemaphorePoint> waits;
  std::vector<VkCommandBuffer> commandBuffers;
  std::vector<SemaphorePoint> signals;
  std::vector<SparseBinding> bindings;
  std::vector<std::function<Status()>> presentations;
  VkFence fence = VK_NULL_HANDLE;
};

// Runs submissions in order on a thread of its own.
class Queue : Dispatchable {
 public:
  Queue(Monitor& monitor, Device& device);
  ~Queue();

  VkResult submit(std::list<Submission> submissions, VkFence fence);
  VkResult waitUntilIdle();

  // Until the end of the submission that is running, if any is.
  void keepWhileWorking(std::shared_ptr<void> object);

 private:
  void serve();

  Monitor& monitor_;
  Device& device_;
  std::list<Submission> pending_;                           // the first may be running
  std::optional<std::vector<std::shared_ptr<void>>> kept_;  // while one is
  std::thread thread_;
};

}  // namespace rl::vulkan

RL_DEFINE_HANDLE(VkQueue, Queue);
