#pragma once

#include "vulkan/memory.h"

// The buffer may get its memory after the structure is created.
struct VkAccelerationStructureKHR_T {
  std::span<std::byte> storage() const { return buffer->range(offset, size); }

  VkBuffer buffer;
  VkDeviceSize offset;
  VkDeviceSize size;
};

namespace rl::vulkan {

inline VkDeviceAddress addressOf(VkAccelerationStructureKHR structure) {
  return structure ? deviceAddress(structure->storage().data()) : 0;
}

}  // namespace rl::vulkan
