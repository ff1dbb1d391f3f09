#pragma once

#include <exception>
#include <functional>

#include "support/result.h"
#include "vulkan/object.h"

namespace rl::vulkan {

// Prints the cause as one line and gives the result that stands for it: `otherwise`, unless memory ran out.
VkResult report(const Error& error, VkResult otherwise = VK_ERROR_UNKNOWN);
VkResult report(const std::exception& exception);
inline VkResult report(const Status& status) { return status ? VK_SUCCESS : report(status.error()); }

// For work on our own threads, where an exception would end the application.
Status catchExceptions(const std::function<Status()>& work);

}  // namespace rl::vulkan
