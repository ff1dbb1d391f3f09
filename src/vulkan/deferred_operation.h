#pragma once

#include <functional>

#include "vulkan/object.h"

namespace rl::vulkan {

// Runs `work` now if `operation` is null, and otherwise on the first thread that joins it. The application
// keeps a deferred command's arguments alive until then.
VkResult runOrDefer(VkDeferredOperationKHR operation, std::function<VkResult()> work);

}  // namespace rl::vulkan
