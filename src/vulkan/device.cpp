#include "vulkan/device.h"

#include "vulkan/errors.h"
#include "vulkan/features.h"
#include "vulkan/properties.h"

namespace rl::vulkan {
namespace {

Result<uint32_t> countQueues(const VkDeviceCreateInfo& info) {
  uint32_t count = 0;
  for (const VkDeviceQueueCreateInfo& queues : std::span(info.pQueueCreateInfos, info.queueCreateInfoCount)) {
    if (queues.queueFamilyIndex != 0 || queues.queueCount > kQueueCount)
      return unsupported("the device has one family of ", kQueueCount, " queues");
    count = std::max(count, queues.queueCount);
  }
  return count;
}

}  // namespace

LogicalDevice::LogicalDevice(const PhysicalDevice& physical, ExtensionSet extensions, uint32_t queueCount)
    : physical_(physical), extensions_(std::move(extensions)) {
  while (queues_.size() < queueCount) queues_.emplace_back(monitor_, backEnd());
}

VkResult vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                        const VkAllocationCallbacks*, VkDevice* device) {
  auto extensions = enableExtensions(*info, kDeviceExtensions);
  if (!extensions) return report(extensions.error(), VK_ERROR_EXTENSION_NOT_PRESENT);
  if (Status status = checkFeatures(*physical->backEnd, *info); !status)
    return report(status.error(), VK_ERROR_FEATURE_NOT_PRESENT);
  auto queueCount = countQueues(*info);
  if (!queueCount) return report(queueCount.error(), VK_ERROR_INITIALIZATION_FAILED);
  return create(device, *physical, std::move(*extensions), *queueCount);
}

void vkDestroyDevice(VkDevice device, const VkAllocationCallbacks*) { delete device; }

void vkGetDeviceQueue(VkDevice device, uint32_t, uint32_t index, VkQueue* queue) {
  *queue = index < device->queues().size() ? &device->queues()[index] : VK_NULL_HANDLE;
}

void vkGetDeviceQueue2(VkDevice device, const VkDeviceQueueInfo2* info, VkQueue* queue) {
  *queue = VK_NULL_HANDLE;
  if (info->flags == 0) vkGetDeviceQueue(device, info->queueFamilyIndex, info->queueIndex, queue);
}

VkResult vkDeviceWaitIdle(VkDevice device) {
  for (Queue& queue : device->queues())
    if (VkResult result = queue.waitUntilIdle(); result != VK_SUCCESS) return result;
  return VK_SUCCESS;
}

}  // namespace rl::vulkan
