#pragma once

#include "device/device.h"
#include "vulkan/object.h"

namespace rl::vulkan {

inline std::span<const VkExtensionProperties> extensionsOf(const Device& device) {
  if (device.discrete()) return kGpuExtensions;
  return kDeviceExtensions;
}

// Fails on the first requested feature that the device lacks.
Status checkFeatures(const Device& device, const VkDeviceCreateInfo& info);

}  // namespace rl::vulkan
