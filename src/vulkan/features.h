#pragma once

#include "support/result.h"
#include "vulkan/object.h"

namespace rl::vulkan {

// Fails on the first requested feature that the driver lacks.
Status checkFeatures(const VkDeviceCreateInfo& info);

}  // namespace rl::vulkan
