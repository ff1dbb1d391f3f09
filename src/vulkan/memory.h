// Memory and buffers.
#pragma once

#include "device/device.h"
#include "vulkan/object.h"

struct VkDeviceMemory_T {
  std::unique_ptr<rl::Memory> memory;
  uint32_t heap;
  VkDeviceSize size;
};

struct VkBuffer_T {
  VkDeviceSize size = 0;
  VkDeviceSize alignment = 0;
  uint64_t replayedAddress = 0;  // what the application said at creation
  VkDeviceAddress address = 0;   // until memory is bound

  // `length` may be VK_WHOLE_SIZE. The range never leaves the buffer.
  rl::MemoryRange range(VkDeviceSize offset, VkDeviceSize length = VK_WHOLE_SIZE) const {
    if (!address || offset > size) return {};
    return {address + offset, std::min(length, size - offset)};
  }
};

namespace rl::vulkan {

struct PhysicalDevice;

VkPhysicalDeviceMemoryProperties memoryPropertiesOf(const Device& device);
VkDeviceSize largestAllocation(const Device& device);
void describeBudget(const PhysicalDevice& device, VkPhysicalDeviceMemoryBudgetPropertiesEXT& budget);

void describeRequirements(VkDevice device, VkDeviceSize size, VkDeviceSize alignment,
                          VkMemoryRequirements2& requirements);

}  // namespace rl::vulkan
