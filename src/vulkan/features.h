#pragma once

#include "device/device.h"
#include "vulkan/object.h"

namespace rl::vulkan {

// Fails on the first requested feature that the device lacks.
Status checkFeatures(const Device& device, const VkDeviceCreateInfo& info);

}  // namespace rl::vulkan
