#include "vulkan/window/swapchain.h"

#include "device/host_transfers.h"
#include "runtime/environment.h"
#include "vulkan/errors.h"
#include "vulkan/sync.h"

namespace rl::vulkan {
namespace {

FrameShape shapeOf(const VkSwapchainCreateInfoKHR& info) {
  const bool isBlueFirst =
      info.imageFormat == VK_FORMAT_B8G8R8A8_UNORM || info.imageFormat == VK_FORMAT_B8G8R8A8_SRGB;
  return {info.imageExtent.width, info.imageExtent.height, isBlueFirst ? 2u : 0u};
}

Status check(const VkSwapchainCreateInfoKHR& info) {
  if (!std::ranges::count(info.surface->screen->formats(), info.imageFormat))
    return unsupported("the surface cannot show images of format ", info.imageFormat);
  if (info.minImageCount == 0 || info.minImageCount > kMaxSwapchainImages || info.imageArrayLayers != 1)
    return unsupported("a swapchain has at most ", kMaxSwapchainImages, " images, each of one layer");
  return {};
}

// An error outweighs VK_SUBOPTIMAL_KHR, which outweighs success.
VkResult worseOf(VkResult a, VkResult b) { return a < 0 || b < 0 ? std::min(a, b) : std::max(a, b); }

}  // namespace

Swapchain::Swapchain(LogicalDevice& device, const VkSwapchainCreateInfoKHR& info)
    : device_(device),
      screen_(info.surface->screen),
      shape_(shapeOf(info)),
      frameChannel_(setting(kFrameChannelSetting)),
      claim_(std::make_shared<bool>()) {
  info.surface->claim = claim_;
}

Swapchain::~Swapchain() {
  awaitQueued();
  for (const Slot& slot : slots_) device_.annotations().forgetObject(slot.image.get());
}

Status Swapchain::addImage(const VkImageCreateInfo& info) {
  Slot slot{.image = std::make_unique<VkImage_T>()};
  RL_TRY(layOutPlanes(info, *slot.image));
  slot.picture = RL_TRY(screen_->makePicture({shape_.width, shape_.height}));
  if (Device& backEnd = device_.backEnd(); backEnd.discrete())
    slot.memory = RL_TRY(backEnd.allocate(slot.image->size, MemoryKind::Local));
  slot.image->address = slot.memory ? slot.memory->address() : hostAddress(slot.picture->pixels());
  slot.image->lifetime = Lifetime(static_cast<VkDevice>(&device_));
  free_.push_back(slots_.size());
  slots_.push_back(std::move(slot));
  return {};
}

std::vector<VkImage> Swapchain::images() const {
  std::vector<VkImage> images(slots_.size());
  std::ranges::transform(slots_, images.begin(), [](const Slot& slot) { return slot.image.get(); });
  return images;
}

// An X server clips a picture or leaves a margin, so a window of another size is no reason to stop.
VkResult Swapchain::inspectWindow() {
  const Result<std::optional<VkExtent2D>> extent = screen_->extent();
  if (!extent) isLost_ = true;
  if (isLost_) return VK_ERROR_SURFACE_LOST_KHR;
  fitsWindow_ = !*extent || ((*extent)->width == shape_.width && (*extent)->height == shape_.height);
  return fitsWindow_ ? VK_SUCCESS : VK_SUBOPTIMAL_KHR;
}

VkResult Swapchain::acquire(uint64_t timeout, VkSemaphore semaphore, VkFence fence, uint32_t& index) {
  if (!claim_) return VK_ERROR_OUT_OF_DATE_KHR;
  const VkResult state = inspectWindow();
  if (state < 0) return state;
  Monitor& monitor = device_.monitor();
  bool isStarved = false;
  auto isOver = [&] {
    isStarved = free_.empty() && queued_ == 0 && timeout == UINT64_MAX;
    return isStarved || !free_.empty();
  };
  if (const VkResult result = monitor.waitOnHost(isOver, timeout); result != VK_SUCCESS)
    return result == VK_TIMEOUT && timeout == 0 ? VK_NOT_READY : result;
  if (isStarved)
    return report(invalidInput("the program holds every image of a swapchain, and waits for another"));
  monitor.change([&] {
    index = free_.front();
    free_.erase(free_.begin());
    if (semaphore) semaphore->signal(semaphore->pointToSignal(0));
    if (fence) fence->isSet = true;
  });
  return state;
}

VkResult Swapchain::awaitQueued() {
  return device_.monitor().waitOrLose([&] { return queued_ == 0; });
}

void Swapchain::beginPresenting() {
  device_.monitor().change([&] { ++queued_; });
}

VkResult Swapchain::endPresenting() {
  // A program may exit as soon as it has presented, and `raylathe exec` must have the frame by then.
  if (!frameChannel_.empty() && awaitQueued() != VK_SUCCESS) return VK_ERROR_DEVICE_LOST;
  return isLost_ ? VK_ERROR_SURFACE_LOST_KHR : fitsWindow_ ? VK_SUCCESS : VK_SUBOPTIMAL_KHR;
}

bool Swapchain::show(Picture& picture) {
  if (!picture.show()) return false;
  return frameChannel_.empty() || report(sendFrame(frameChannel_, shape_, picture.pixels())) == VK_SUCCESS;
}

Status Swapchain::present(uint32_t index) {
  if (index >= slots_.size()) return invalidInput("a swapchain has no image ", index, " to present");
  const Slot& slot = slots_[index];
  if (slot.memory)
    RL_TRY(device_.backEnd().transfers().download({slot.picture->pixels(), shape_.size()},
                                                  slot.memory->address()));
  if (!isLost_ && !show(*slot.picture)) isLost_ = true;
  device_.monitor().change([&] {
    free_.push_back(index);
    --queued_;
  });
  return {};
}

VkResult vkCreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR* info,
                              const VkAllocationCallbacks*, VkSwapchainKHR* swapchain) {
  if (info->oldSwapchain) info->oldSwapchain->retire();
  if (const auto extent = screenOf(info->surface)->extent(); !extent)
    return report(extent.error(), VK_ERROR_SURFACE_LOST_KHR);
  if (!info->surface->claim.expired()) return VK_ERROR_NATIVE_WINDOW_IN_USE_KHR;
  const VkImageCreateInfo image{.format = info->imageFormat,
                                .extent = {info->imageExtent.width, info->imageExtent.height, 1},
                                .mipLevels = 1,
                                .arrayLayers = 1,
                                .samples = VK_SAMPLE_COUNT_1_BIT};
  auto made = std::make_unique<VkSwapchainKHR_T>(*device, *info);
  Status status = check(*info);
  for (uint32_t i = 0; status && i < info->minImageCount; ++i) status = made->addImage(image);
  if (!status) return report(status.error(), VK_ERROR_INITIALIZATION_FAILED);
  *swapchain = made.release();
  return VK_SUCCESS;
}

void vkDestroySwapchainKHR(VkDevice, VkSwapchainKHR swapchain, const VkAllocationCallbacks*) {
  delete swapchain;
}

VkResult vkGetSwapchainImagesKHR(VkDevice, VkSwapchainKHR swapchain, uint32_t* count, VkImage* images) {
  return enumerate(swapchain->images(), count, images);
}

VkResult vkAcquireNextImageKHR(VkDevice, VkSwapchainKHR swapchain, uint64_t timeout, VkSemaphore semaphore,
                               VkFence fence, uint32_t* index) {
  return swapchain->acquire(timeout, semaphore, fence, *index);
}

VkResult vkAcquireNextImage2KHR(VkDevice, const VkAcquireNextImageInfoKHR* info, uint32_t* index) {
  return info->swapchain->acquire(info->timeout, info->semaphore, info->fence, *index);
}

VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR* info) {
  std::list<Submission> submissions(1);
  Submission& submission = submissions.front();
  for (VkSemaphore semaphore : std::span(info->pWaitSemaphores, info->waitSemaphoreCount))
    submission.waits.push_back({semaphore, 0});
  const std::span swapchains(info->pSwapchains, info->swapchainCount);
  for (size_t i = 0; i < swapchains.size(); ++i)
    submission.presentations.emplace_back(
        [swapchain = swapchains[i], index = info->pImageIndices[i]] { return swapchain->present(index); });
  // Nothing allocates from here on: a swapchain would wait for ever for an image that was never queued.
  for (VkSwapchainKHR swapchain : swapchains) swapchain->beginPresenting();
  const VkResult submitted = queue->submit(std::move(submissions), VK_NULL_HANDLE);
  VkResult worst = VK_SUCCESS;
  for (size_t i = 0; i < swapchains.size(); ++i) {
    const VkResult result = submitted == VK_SUCCESS ? swapchains[i]->endPresenting() : submitted;
    if (info->pResults) info->pResults[i] = result;
    worst = worseOf(worst, result);
  }
  return worst;
}

}  // namespace rl::vulkan
