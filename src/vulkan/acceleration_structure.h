#pragma once

#include "bvh/copy.h"
#include "vulkan/memory.h"

// The buffer may get its memory after the structure is created.
struct VkAccelerationStructureKHR_T {
  rl::MemoryRange storage() const { return buffer->range(offset, size); }

  VkBuffer buffer;
  VkDeviceSize offset;
  VkDeviceSize size;
  std::shared_ptr<void> registration;  // in checking mode
};

namespace rl::vulkan {

inline VkDeviceAddress addressOf(VkAccelerationStructureKHR structure) {
  return structure ? structure->storage().address : 0;
}

// Of structures and micromaps. `data` is the start of serialised data.
bvh::Version serialisationVersion(Device& device);
VkAccelerationStructureCompatibilityKHR compatibilityOf(const void* data, Device& device);

// Fails where the host cannot reach a structure's memory.
Status checkHostCommands(const Device& device);

}  // namespace rl::vulkan
