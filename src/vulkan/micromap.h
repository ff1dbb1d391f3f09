#pragma once

#include "bvh/input.h"
#include "vulkan/memory.h"

// The buffer may get its memory after the micromap is created.
struct VkMicromapEXT_T {
  VkBuffer buffer;
  VkDeviceSize offset;
  VkDeviceSize size;
};

namespace rl::vulkan {

// A geometry's micromap, with nothing that points into the application's arguments.
struct MicromapAttachment {
  // Null if the geometry has none.
  static std::optional<MicromapAttachment> of(const VkAccelerationStructureGeometryKHR& geometry);

  bvh::MicromapUse resolve() const;

  bvh::MicromapUse use;
  VkMicromapEXT micromap;
};

}  // namespace rl::vulkan
