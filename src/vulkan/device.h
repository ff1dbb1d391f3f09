#pragma once

#include <deque>

#include "vulkan/instance.h"
#include "vulkan/monitor.h"
#include "vulkan/queue.h"

namespace rl::vulkan {

class LogicalDevice : Dispatchable {
 public:
  LogicalDevice(const PhysicalDevice& physical, ExtensionSet extensions, uint32_t queueCount);

  const Instance& instance() const { return physical_.instance; }
  Device& backEnd() const { return *physical_.backEnd; }
  const ExtensionSet& extensions() const { return extensions_; }
  Monitor& monitor() { return monitor_; }
  std::deque<VkQueue_T>& queues() { return queues_; }

 private:
  const PhysicalDevice& physical_;
  ExtensionSet extensions_;
  Monitor monitor_;
  std::deque<VkQueue_T> queues_;
};

}  // namespace rl::vulkan

RL_DEFINE_HANDLE(VkDevice, LogicalDevice);
