#pragma once

#include <vector>

#include "support/frame_channel.h"
#include "vulkan/device.h"
#include "vulkan/image.h"
#include "vulkan/window/surface.h"

namespace rl::vulkan {

// An image is the application's, or waits in a queue, or is free. The queue's own thread shows it.
class Swapchain {
 public:
  Swapchain(LogicalDevice& device, const VkSwapchainCreateInfoKHR& info);
  Swapchain(const Swapchain&) = delete;
  // Waits for the images that are still to be shown.
  ~Swapchain();

  Status addImage(const VkImageCreateInfo& info);
  std::vector<VkImage> images() const;

  // Leaves the surface to another swapchain. Images that were acquired can still be presented.
  void retire() { claim_.reset(); }

  VkResult acquire(uint64_t timeout, VkSemaphore semaphore, VkFence fence, uint32_t& index);

  // The application calls these before and after it hands `present` to a queue.
  void beginPresenting();
  VkResult endPresenting();
  Status present(uint32_t index);

 private:
  struct Slot {
    std::unique_ptr<Picture> picture;
    std::unique_ptr<Memory> memory;  // on a discrete device; any other works in the picture
    std::unique_ptr<VkImage_T> image;
  };

  VkResult inspectWindow();
  VkResult awaitQueued();
  bool show(Picture& picture);

  LogicalDevice& device_;
  const std::shared_ptr<Screen> screen_;
  const FrameShape shape_;
  const std::string frameChannel_;  // empty unless `raylathe exec` wants the frames
  std::shared_ptr<void> claim_;
  std::vector<Slot> slots_;
  std::atomic<bool> isLost_ = false;
  bool fitsWindow_ = true;

  // The device's Monitor guards these.
  std::vector<uint32_t> free_;  // the oldest first; it has room for all
  uint32_t queued_ = 0;
};

}  // namespace rl::vulkan

RL_DEFINE_HANDLE(VkSwapchainKHR, Swapchain);
