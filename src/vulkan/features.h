#pragma once

#include "device/device.h"
#include "vulkan/object.h"

namespace rl::vulkan {

inline std::span<const VkExtensionProperties> extensionsOf(const Device& device) {
  if (device.discrete()) return kGpuExtensions;
  return kDeviceExtensions;
}

// Which accesses outside a resource the program has asked to be harmless.
struct Robustness {
  bool buffers = false;
  bool images = false;
};

Robustness robustnessOf(const VkDeviceCreateInfo& info);

// Fails on the first requested feature that the device lacks.
Status checkFeatures(const Device& device, const VkDeviceCreateInfo& info);

}  // namespace rl::vulkan
