#include "vulkan/presenter.h"

namespace rl::test {

Words patternOf(VkExtent2D extent, uint32_t frame) {
  Words words = sequence(extent.width * extent.height, frame);
  for (uint32_t& word : words) word = word * 0x9e3779 | 0xff000000;
  return words;
}

VkSurfaceKHR Presenter::keep(VkSurfaceKHR surface) {
  atEnd(surface, [=, this] { vkDestroySurfaceKHR(instance, surface, nullptr); });
  return surface;
}

VkSurfaceKHR Presenter::headlessSurface() {
  const VkHeadlessSurfaceCreateInfoEXT info{VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
  VkSurfaceKHR surface;
  CHECK_VK(vkCreateHeadlessSurfaceEXT(instance, &info, nullptr, &surface));
  return keep(surface);
}

VkSwapchainCreateInfoKHR Presenter::describe(VkSurfaceKHR surface, VkExtent2D extent) {
  return {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
          .surface = surface,
          .minImageCount = 3,
          .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
          .imageExtent = extent,
          .imageArrayLayers = 1,
          .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
          .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
          .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
          .presentMode = VK_PRESENT_MODE_FIFO_KHR};
}

Chain Presenter::swapchain(const VkSwapchainCreateInfoKHR& info) {
  Chain chain{make(vkCreateSwapchainKHR, vkDestroySwapchainKHR, info), {}, info.imageExtent};
  uint32_t count = 0;
  CHECK_VK(vkGetSwapchainImagesKHR(device, chain.handle, &count, nullptr));
  chain.images.resize(count);
  CHECK_VK(vkGetSwapchainImagesKHR(device, chain.handle, &count, chain.images.data()));
  return chain;
}

VkResult Presenter::acquire(const Chain& chain, uint32_t& index, uint64_t timeout) {
  VkFence ready = fence();
  const VkResult result = vkAcquireNextImageKHR(device, chain.handle, timeout, VK_NULL_HANDLE, ready, &index);
  if (result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR) CHECK_VK(wait(ready));
  return result;
}

VkSemaphore Presenter::paint(VkImage image, VkExtent2D extent, uint32_t frame, VkEvent gate) {
  const Buffer pixels = upload(patternOf(extent, frame));
  VkCommandBuffer painting = record([&](VkCommandBuffer commands) {
    auto change = [&](VkImageLayout from, VkImageLayout to) {
      const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                         .oldLayout = from,
                                         .newLayout = to,
                                         .image = image,
                                         .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
      vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                           0, 0, nullptr, 0, nullptr, 1, &barrier);
    };
    const VkBufferImageCopy copy{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                 .imageExtent = {extent.width, extent.height, 1}};
    if (gate)
      vkCmdWaitEvents(commands, 1, &gate, VK_PIPELINE_STAGE_HOST_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                      nullptr, 0, nullptr, 0, nullptr);
    change(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdCopyBufferToImage(commands, pixels.handle, image, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
    change(VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
  });
  VkSemaphore painted = semaphore();
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &painting,
                          .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &painted};
  CHECK_VK(vkQueueSubmit(queues[0], 1, &info, VK_NULL_HANDLE));
  return painted;
}

VkResult Presenter::present(const Chain& chain, uint32_t index, VkSemaphore painted, uint32_t queue) {
  VkResult own = VK_RESULT_MAX_ENUM;
  const VkPresentInfoKHR info{
      VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &painted, 1, &chain.handle, &index, &own};
  const VkResult result = vkQueuePresentKHR(queues[queue], &info);
  EXPECT_EQ(own, result);
  return result;
}

VkResult Presenter::show(const Chain& chain, uint32_t frame) {
  uint32_t index = 0;
  const VkResult acquired = acquire(chain, index);
  if (acquired < 0) return acquired;
  EXPECT_EQ(present(chain, index, paint(chain.images[index], chain.extent, frame)), acquired);
  return acquired;
}

}  // namespace rl::test
