// Swapchains of headless surfaces, watched through the channel that `raylathe exec` uses.
#include <dlfcn.h>
#include <vulkan/vk_icd.h>

#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "support/frame_channel.h"
#include "vulkan/presenter.h"

namespace rl::test {
namespace {

constexpr VkExtent2D kExtent{37, 21};

using Swapchains = Presenter;

class WatchedSwapchains : public Presenter {
 protected:
  WatchedSwapchains() {
    FrameReceiver receiver = FrameReceiver::open().value();
    channel_.emplace(kFrameChannelSetting, receiver.channel());
    watcher_ = std::jthread(std::bind_front(&WatchedSwapchains::watch, this), std::move(receiver));
  }

  // It must have arrived already.
  void expectFrame(VkExtent2D extent, uint32_t number, uint32_t redByte = 2) {
    std::scoped_lock lock(mutex_);
    ASSERT_FALSE(frames_.empty()) << "frame " << number;
    const auto& [shape, pixels] = frames_.front();
    EXPECT_THAT(shape, testing::FieldsAre(extent.width, extent.height, redByte));
    const Words expected = patternOf(extent, number);
    EXPECT_TRUE(std::ranges::equal(pixels, std::as_bytes(std::span(expected)))) << "frame " << number;
    frames_.pop_front();
  }

  void stopWatching() { watcher_ = {}; }

 private:
  void watch(const std::stop_token& stop, FrameReceiver receiver) {
    while (!stop.stop_requested())
      if (const std::optional<ReceivedFrame> frame = receiver.receive(5, true)) {
        std::scoped_lock lock(mutex_);
        frames_.emplace_back(frame->shape, frame->pixels);
      }
  }

  std::optional<Setting> channel_;
  std::mutex mutex_;
  std::deque<std::pair<FrameShape, std::vector<std::byte>>> frames_;
  std::jthread watcher_;
};

TEST_F(Swapchains, AHeadlessSurfaceLeavesTheSizeToTheSwapchain) {
  const VkPhysicalDeviceSurfaceInfo2KHR info{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SURFACE_INFO_2_KHR, nullptr,
                                             headlessSurface()};
  VkSurfaceCapabilities2KHR capabilities{VK_STRUCTURE_TYPE_SURFACE_CAPABILITIES_2_KHR};
  CHECK_VK(vkGetPhysicalDeviceSurfaceCapabilities2KHR(physical, &info, &capabilities));
  EXPECT_EQ(capabilities.surfaceCapabilities.currentExtent.width, UINT32_MAX);
  VkSurfaceFormat2KHR format{VK_STRUCTURE_TYPE_SURFACE_FORMAT_2_KHR};
  uint32_t count = 0;
  CHECK_VK(vkGetPhysicalDeviceSurfaceFormats2KHR(physical, &info, &count, nullptr));
  count = 1;
  EXPECT_EQ(vkGetPhysicalDeviceSurfaceFormats2KHR(physical, &info, &count, &format), VK_INCOMPLETE);
  EXPECT_EQ(format.surfaceFormat.format, VK_FORMAT_B8G8R8A8_UNORM);
  VkDeviceGroupPresentCapabilitiesKHR group{VK_STRUCTURE_TYPE_DEVICE_GROUP_PRESENT_CAPABILITIES_KHR};
  CHECK_VK(vkGetDeviceGroupPresentCapabilitiesKHR(device, &group));
  EXPECT_EQ(group.presentMask[0], 1u);
}

TEST_F(Swapchains, AcquiringMoreImagesThanThereAreDoesNotHang) {
  tolerate("VUID-vkAcquireNextImageKHR-surface-07783");
  const Chain chain = swapchain(describe(headlessSurface(), kExtent));
  Words indices(3);
  for (uint32_t& index : indices) CHECK_VK(acquire(chain, index, 0));
  EXPECT_THAT(indices, testing::UnorderedElementsAre(0, 1, 2));
  EXPECT_EQ(acquire(chain, indices[0], 0), VK_NOT_READY);
  EXPECT_EQ(acquire(chain, indices[0], 1000), VK_TIMEOUT);
  EXPECT_THAT(printedBy([&] { EXPECT_EQ(acquire(chain, indices[0], UINT64_MAX), VK_ERROR_UNKNOWN); }),
              IsOneErrorAbout("holds every image"));
}

TEST_F(Swapchains, ASurfaceHasOneSwapchainAtATime) {
  const VkSwapchainCreateInfoKHR info = describe(headlessSurface(), kExtent);
  const Chain first = swapchain(info);
  tolerate("VUID-VkSwapchainCreateInfoKHR-oldSwapchain-01933");
  tolerate("UNASSIGNED-CoreValidation-DrawState-SwapchainAlreadyExists");
  VkSwapchainKHR second;
  EXPECT_EQ(vkCreateSwapchainKHR(device, &info, nullptr, &second), VK_ERROR_NATIVE_WINDOW_IN_USE_KHR);
  destroy(first.handle);
  EXPECT_EQ(show(swapchain(info), 0), VK_SUCCESS);
}

TEST_F(Swapchains, ALostDeviceFailsEachPresentationAndLetsGoOfItsSwapchain) {
  tolerate("VUID-vkCmdCopyBuffer-size-00115");
  const Chain chain = swapchain(describe(headlessSurface(), kExtent));
  uint32_t index = 0;
  CHECK_VK(acquire(chain, index));
  VkSemaphore painted = paint(chain.images[index], kExtent, 0);
  const VkBufferCopy tooLong{0, 0, 8};
  VkCommandBuffer fatal = record([&](VkCommandBuffer commands) {
    vkCmdCopyBuffer(commands, zeros(1).handle, zeros(2).handle, 1, &tooLong);
  });
  expectLoss(fatal, "leaves its buffer");
  EXPECT_EQ(present(chain, index, painted), VK_ERROR_DEVICE_LOST);
  EXPECT_EQ(acquire(chain, index), VK_ERROR_DEVICE_LOST);
}

// The loader makes such a surface only if another driver offers its window system, so the test plays the
// loader.
TEST(ForeignSurfaces, AreNotSupported) {
  const std::unique_ptr<void, int (*)(void*)> driver(dlopen(DRIVER_LIBRARY, RTLD_NOW), dlclose);
  const auto find =
      reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(driver.get(), "vk_icdGetInstanceProcAddr"));
  VkInstance instance = VK_NULL_HANDLE;
#define DIRECT(name) reinterpret_cast<PFN_##name>(find(instance, #name))
  const char* extension = "VK_KHR_surface";
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .enabledExtensionCount = 1,
                                  .ppEnabledExtensionNames = &extension};
  CHECK_VK(DIRECT(vkCreateInstance)(&info, nullptr, &instance));
  VkPhysicalDevice physical;
  uint32_t count = 1;
  CHECK_VK(DIRECT(vkEnumeratePhysicalDevices)(instance, &count, &physical));
  VkIcdSurfaceDisplay foreign{{VK_ICD_WSI_PLATFORM_DISPLAY}};
  auto* surface = reinterpret_cast<VkSurfaceKHR>(&foreign);
  VkBool32 isSupported = VK_TRUE;
  CHECK_VK(DIRECT(vkGetPhysicalDeviceSurfaceSupportKHR)(physical, 0, surface, &isSupported));
  EXPECT_FALSE(isSupported);
  CHECK_VK(DIRECT(vkGetPhysicalDeviceSurfaceFormatsKHR)(physical, surface, &count, nullptr));
  EXPECT_EQ(count, 0u);
  VkSurfaceCapabilitiesKHR capabilities;
  EXPECT_EQ(DIRECT(vkGetPhysicalDeviceSurfaceCapabilitiesKHR)(physical, surface, &capabilities),
            VK_ERROR_SURFACE_LOST_KHR);
  DIRECT(vkDestroyInstance)(instance, nullptr);
#undef DIRECT
}

TEST_F(WatchedSwapchains, AFrameHasArrivedWhenPresentingReturns) {
  VkSwapchainCreateInfoKHR info = describe(headlessSurface(), kExtent);
  info.imageFormat = VK_FORMAT_R8G8B8A8_SRGB;
  const Chain chain = swapchain(info);
  for (uint32_t frame = 0; frame < 7; ++frame) {
    CHECK_VK(show(chain, frame));
    expectFrame(kExtent, frame, 0);
  }
}

TEST_F(WatchedSwapchains, PresentingWaitsForAnotherQueue) {
  const Chain chain = swapchain(describe(headlessSurface(), kExtent));
  VkEvent gate = event();
  tolerate("VUID-vkCmdWaitEvents-srcStageMask-parameter");
  uint32_t index = 0;
  CHECK_VK(acquire(chain, index));
  VkSemaphore painted = paint(chain.images[index], kExtent, 5, gate);
  std::future presented = std::async(std::launch::async, [&] { return present(chain, index, painted, 1); });
  EXPECT_EQ(presented.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
  CHECK_VK(vkSetEvent(device, gate));
  CHECK_VK(presented.get());
  expectFrame(kExtent, 5);
}

TEST_F(WatchedSwapchains, ARetiredOneStillShowsWhatWasAcquired) {
  VkSurfaceKHR surface = headlessSurface();
  const Chain old = swapchain(describe(surface, kExtent));
  uint32_t index = 0;
  CHECK_VK(acquire(old, index));
  VkSwapchainCreateInfoKHR info = describe(surface, {5, 64});
  info.oldSwapchain = old.handle;
  const Chain next = swapchain(info);
  CHECK_VK(present(old, index, paint(old.images[index], kExtent, 1)));
  CHECK_VK(show(next, 2));
  expectFrame(kExtent, 1);
  expectFrame({5, 64}, 2);
  tolerate("VUID-vkAcquireNextImageKHR-swapchain-01285");
  EXPECT_EQ(acquire(old, index), VK_ERROR_OUT_OF_DATE_KHR);
}

TEST_F(WatchedSwapchains, AnImageCanBeBoundToOneOfTheirs) {
  const Chain chain = swapchain(describe(headlessSurface(), kExtent));
  CHECK_VK(show(chain, 0));
  expectFrame(kExtent, 0);
  uint32_t index = 0;
  CHECK_VK(acquire(chain, index));
  const VkImageSwapchainCreateInfoKHR owner{VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR, nullptr,
                                            chain.handle};
  VkImage alias = make(vkCreateImage, vkDestroyImage,
                       {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                        &owner,
                        0,
                        VK_IMAGE_TYPE_2D,
                        VK_FORMAT_B8G8R8A8_UNORM,
                        {kExtent.width, kExtent.height, 1},
                        1,
                        1,
                        VK_SAMPLE_COUNT_1_BIT,
                        VK_IMAGE_TILING_OPTIMAL,
                        describe({}, {}).imageUsage});
  const VkBindImageMemorySwapchainInfoKHR which{VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR,
                                                nullptr, chain.handle, index};
  const VkBindImageMemoryInfo binding{VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO, &which, alias};
  CHECK_VK(vkBindImageMemory2(device, 1, &binding));
  CHECK_VK(present(chain, index, paint(alias, kExtent, 9)));
  expectFrame(kExtent, 9);
}

TEST_F(WatchedSwapchains, TheSurfaceIsLostWhenNobodyTakesItsFrames) {
  const Chain chain = swapchain(describe(headlessSurface(), kExtent));
  stopWatching();
  uint32_t index = 0;
  CHECK_VK(acquire(chain, index));
  VkSemaphore painted = paint(chain.images[index], kExtent, 0);
  EXPECT_THAT(printedBy([&] { EXPECT_EQ(present(chain, index, painted), VK_ERROR_SURFACE_LOST_KHR); }),
              IsOneErrorAbout(kFrameChannelSetting));
  EXPECT_EQ(show(chain, 1), VK_ERROR_SURFACE_LOST_KHR);
}

}  // namespace
}  // namespace rl::test
