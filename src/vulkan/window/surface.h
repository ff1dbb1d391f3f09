#pragma once

#include "vulkan/window/screen.h"

// For a window system that only another driver offers, such as Wayland, the loader hands this one a surface
// of the loader's own making. That starts with the number of its platform, where ours have their mark.
struct VkSurfaceKHR_T {
  static constexpr uint32_t kMark = 0x726c7366;

  explicit VkSurfaceKHR_T(std::shared_ptr<rl::vulkan::Screen> screen) : screen(std::move(screen)) {}

  const uint32_t mark = kMark;
  const std::shared_ptr<rl::vulkan::Screen> screen;  // its swapchains share it
  std::weak_ptr<void> claim;                         // held by the swapchain that is not retired
};

namespace rl::vulkan {

constexpr uint32_t kMaxSwapchainImages = 64;

// A surface of the loader's has a screen that shows nothing.
std::shared_ptr<Screen> screenOf(VkSurfaceKHR surface);

}  // namespace rl::vulkan
