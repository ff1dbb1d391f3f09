#pragma once

#include <mutex>
#include <vector>

#include "support/result.h"
#include "vulkan/object.h"

namespace rl::vulkan {

// An instance's callbacks from VK_EXT_debug_utils. Thread-safe.
class Messengers {
 public:
  void add(VkDebugUtilsMessengerEXT messenger);
  void remove(VkDebugUtilsMessengerEXT messenger);

  void send(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
            const VkDebugUtilsMessengerCallbackDataEXT& data) const;
  void send(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
            const std::string& text) const;

  // As the function in errors.h, and the callbacks hear the cause too.
  VkResult report(const Error& error, VkResult otherwise = VK_ERROR_UNKNOWN) const;

 private:
  mutable std::mutex mutex_;
  std::vector<VkDebugUtilsMessengerEXT> messengers_;
};

}  // namespace rl::vulkan
