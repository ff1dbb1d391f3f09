// Memory and buffers.
#pragma once

#include "device/device.h"
#include "vulkan/object.h"

struct VkDeviceMemory_T {
  std::unique_ptr<rl::Memory> memory;
};

struct VkBuffer_T {
  VkDeviceSize size = 0;
  VkDeviceSize alignment = 0;
  std::byte* data = nullptr;  // until memory is bound

  // `length` may be VK_WHOLE_SIZE. The range never leaves the buffer.
  std::span<std::byte> range(VkDeviceSize offset, VkDeviceSize length = VK_WHOLE_SIZE) const {
    if (!data || offset > size) return {};
    return {data + offset, std::min(length, size - offset)};
  }
};

namespace rl::vulkan {

void describeRequirements(VkDeviceSize size, VkDeviceSize alignment, VkMemoryRequirements2& requirements);

}  // namespace rl::vulkan
