#include "vulkan/device.h"

#include "vulkan/errors.h"
#include "vulkan/features.h"

namespace rl::vulkan {
namespace {

Result<QueueCounts> countQueues(const VkDeviceCreateInfo& info) {
  QueueCounts counts{};
  for (const VkDeviceQueueCreateInfo& queues : std::span(info.pQueueCreateInfos, info.queueCreateInfoCount)) {
    const uint32_t family = queues.queueFamilyIndex;
    if (family >= counts.size()) return unsupported("the device has no queue family ", family);
    if (queues.queueCount > kQueueFamilies[family].queueCount)
      return unsupported("queue family ", family, " has only ", kQueueFamilies[family].queueCount, " queues");
    counts[family] = std::max(counts[family], queues.queueCount);
  }
  return counts;
}

}  // namespace

LogicalDevice::LogicalDevice(PhysicalDevice& physical, ExtensionSet extensions,
                             const QueueCounts& queueCounts, Robustness robustness)
    : physical_(physical),
      extensions_(std::move(extensions)),
      robustness_(robustness),
      monitor_(physical.instance.messengers()) {
  for (size_t family = 0; family < queues_.size(); ++family)
    while (queues_[family].size() < queueCounts[family]) queues_[family].emplace_back(monitor_, backEnd());
}

VkQueue LogicalDevice::queue(uint32_t family, uint32_t index) {
  return family < queues_.size() && index < queues_[family].size() ? &queues_[family][index] : VK_NULL_HANDLE;
}

VkResult LogicalDevice::waitUntilIdle() {
  for (auto& family : queues_)
    for (Queue& queue : family)
      if (VkResult result = queue.waitUntilIdle(); result != VK_SUCCESS) return result;
  return VK_SUCCESS;
}

VkResult vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                        const VkAllocationCallbacks*, VkDevice* device) {
  auto extensions = enableExtensions(*info, extensionsOf(*physical->backEnd));
  if (!extensions) return report(extensions.error(), VK_ERROR_EXTENSION_NOT_PRESENT);
  if (Status status = checkFeatures(*physical->backEnd, *info); !status)
    return report(status.error(), VK_ERROR_FEATURE_NOT_PRESENT);
  auto queueCounts = countQueues(*info);
  if (!queueCounts) return report(queueCounts.error(), VK_ERROR_INITIALIZATION_FAILED);
  return create(device, *physical, std::move(*extensions), *queueCounts, robustnessOf(*info));
}

void vkDestroyDevice(VkDevice device, const VkAllocationCallbacks*) { delete device; }

void vkGetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue* queue) {
  *queue = device->queue(family, index);
}

void vkGetDeviceQueue2(VkDevice device, const VkDeviceQueueInfo2* info, VkQueue* queue) {
  *queue = VK_NULL_HANDLE;
  if (info->flags == 0) vkGetDeviceQueue(device, info->queueFamilyIndex, info->queueIndex, queue);
}

VkResult vkDeviceWaitIdle(VkDevice device) { return device->waitUntilIdle(); }

}  // namespace rl::vulkan
