#pragma once

#include <deque>

#include "vulkan/annotations.h"
#include "vulkan/features.h"
#include "vulkan/instance.h"
#include "vulkan/monitor.h"
#include "vulkan/properties.h"
#include "vulkan/queue.h"

namespace rl::vulkan {

using QueueCounts = std::array<uint32_t, std::size(kQueueFamilies)>;

class LogicalDevice : Dispatchable {
 public:
  LogicalDevice(PhysicalDevice& physical, ExtensionSet extensions, const QueueCounts& queueCounts,
                Robustness robustness);

  const Instance& instance() const { return physical_.instance; }
  PhysicalDevice& physical() const { return physical_; }
  Device& backEnd() const { return *physical_.backEnd; }
  const ExtensionSet& extensions() const { return extensions_; }
  Robustness robustness() const { return robustness_; }
  Annotations& annotations() { return annotations_; }
  Monitor& monitor() { return monitor_; }
  std::atomic<uint64_t>& endedLifetimes() { return endedLifetimes_; }

  // Null if the application did not ask for it.
  VkQueue queue(uint32_t family, uint32_t index);
  VkResult waitUntilIdle();

  template <class Visit>
  void forEachQueue(Visit visit) {
    for (auto& family : queues_) std::ranges::for_each(family, visit);
  }

 private:
  PhysicalDevice& physical_;
  ExtensionSet extensions_;
  Robustness robustness_;
  Annotations annotations_;
  Monitor monitor_;
  std::atomic<uint64_t> endedLifetimes_ = 0;
  std::array<std::deque<VkQueue_T>, std::size(kQueueFamilies)> queues_;
};

}  // namespace rl::vulkan

RL_DEFINE_HANDLE(VkDevice, LogicalDevice);
