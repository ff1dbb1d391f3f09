#pragma once

#include "vulkan/window/screen.h"

struct VkSurfaceKHR_T {
  std::shared_ptr<rl::vulkan::Screen> screen;  // its swapchains share it
  std::weak_ptr<void> claim;                   // held by the swapchain that is not retired
};

namespace rl::vulkan {

constexpr uint32_t kMaxSwapchainImages = 64;

}  // namespace rl::vulkan
