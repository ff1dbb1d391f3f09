// A device that presents.
#pragma once

#include "vulkan/gpu.h"

namespace rl::test {

struct Chain {
  VkSwapchainKHR handle;
  std::vector<VkImage> images;
  VkExtent2D extent;
};

// A different word for each pixel and each frame.
Words patternOf(VkExtent2D extent, uint32_t frame);

class Presenter : public Gpu {
 public:
  static VkSwapchainCreateInfoKHR describe(VkSurfaceKHR surface, VkExtent2D extent);

 protected:
  VkSurfaceKHR keep(VkSurfaceKHR surface);
  VkSurfaceKHR headlessSurface();

  Chain swapchain(const VkSwapchainCreateInfoKHR& info);

  // Waits for the image, if there is one.
  VkResult acquire(const Chain& chain, uint32_t& index, uint64_t timeout = 60'000'000'000);
  // Fills the image, and gives the semaphore that says when that is done. It first waits for `gate`.
  VkSemaphore paint(VkImage image, VkExtent2D extent, uint32_t frame, VkEvent gate = VK_NULL_HANDLE);
  VkResult present(const Chain& chain, uint32_t index, VkSemaphore painted, uint32_t queue = 0);
  // All three. Acquiring and presenting must give the same result.
  VkResult show(const Chain& chain, uint32_t frame);
};

}  // namespace rl::test
