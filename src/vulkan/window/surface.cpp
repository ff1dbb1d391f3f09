// Surfaces, and what they say of themselves. Every queue can present to any whose pixels the driver knows.
#include "vulkan/window/surface.h"

#include "abi/image.h"
#include "vulkan/errors.h"

namespace rl::vulkan {
namespace {

// No screen makes a frame wait, so the modes differ in nothing.
constexpr VkPresentModeKHR kPresentModes[] = {VK_PRESENT_MODE_IMMEDIATE_KHR, VK_PRESENT_MODE_MAILBOX_KHR,
                                              VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_FIFO_RELAXED_KHR};

constexpr VkImageUsageFlags kUsages =
    VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
    VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;

class LostScreen : public Screen {
 public:
  explicit LostScreen(Error cause) : cause_(std::move(cause)) {}

  std::span<const VkFormat> formats() const override { return {}; }
  VkCompositeAlphaFlagsKHR alphaModes() const override { return 0; }
  Result<std::optional<VkExtent2D>> extent() override { return cause_; }
  Result<std::unique_ptr<Picture>> makePicture(VkExtent2D) override { return cause_; }

 private:
  Error cause_;
};

// The loader makes a surface in every driver at once, so a failure here would also deny it to the others.
VkResult createSurface(VkSurfaceKHR* surface, Result<std::unique_ptr<Screen>> screen) {
  if (screen) return create(surface, std::move(*screen));
  report(screen.error());
  return create(surface, std::make_shared<LostScreen>(screen.error()));
}

VkSurfaceFormatKHR withColorSpace(VkFormat format) { return {format, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR}; }

}  // namespace

std::shared_ptr<Screen> screenOf(VkSurfaceKHR surface) {
  if (surface->mark == VkSurfaceKHR_T::kMark) return surface->screen;
  return std::make_shared<LostScreen>(unsupported("the surface's window system is not supported"));
}

VkResult vkCreateHeadlessSurfaceEXT(VkInstance, const VkHeadlessSurfaceCreateInfoEXT*,
                                    const VkAllocationCallbacks*, VkSurfaceKHR* surface) {
  return createSurface(surface, makeHeadlessScreen());
}

VkResult vkCreateXcbSurfaceKHR(VkInstance, const VkXcbSurfaceCreateInfoKHR* info,
                               const VkAllocationCallbacks*, VkSurfaceKHR* surface) {
  return createSurface(surface, makeX11Screen(info->connection, info->window));
}

VkResult vkCreateXlibSurfaceKHR(VkInstance, const VkXlibSurfaceCreateInfoKHR* info,
                                const VkAllocationCallbacks*, VkSurfaceKHR* surface) {
  const Result<xcb_connection_t*> connection = connectionOf(info->dpy);
  return createSurface(surface, connection ? makeX11Screen(*connection, info->window) : connection.error());
}

void vkDestroySurfaceKHR(VkInstance, VkSurfaceKHR surface, const VkAllocationCallbacks*) { delete surface; }

VkBool32 vkGetPhysicalDeviceXcbPresentationSupportKHR(VkPhysicalDevice, uint32_t,
                                                      xcb_connection_t* connection, xcb_visualid_t visual) {
  return canShowOn(connection, visual);
}

VkBool32 vkGetPhysicalDeviceXlibPresentationSupportKHR(VkPhysicalDevice, uint32_t, Display* display,
                                                       VisualID visual) {
  const Result<xcb_connection_t*> connection = connectionOf(display);
  return connection && canShowOn(*connection, visual);
}

VkResult vkGetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice, uint32_t, VkSurfaceKHR surface,
                                              VkBool32* isSupported) {
  *isSupported = !screenOf(surface)->formats().empty();
  return VK_SUCCESS;
}

VkResult vkGetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice, VkSurfaceKHR surface,
                                                   VkSurfaceCapabilitiesKHR* capabilities) {
  const Result<std::optional<VkExtent2D>> extent = screenOf(surface)->extent();
  if (!extent) return VK_ERROR_SURFACE_LOST_KHR;
  *capabilities = {.minImageCount = 2,
                   .maxImageCount = kMaxSwapchainImages,
                   .currentExtent = extent->value_or(VkExtent2D{UINT32_MAX, UINT32_MAX}),
                   .minImageExtent = extent->value_or(VkExtent2D{1, 1}),
                   .maxImageExtent = extent->value_or(VkExtent2D{abi::kMaxImageSide, abi::kMaxImageSide}),
                   .maxImageArrayLayers = 1,
                   .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                   .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                   .supportedCompositeAlpha = screenOf(surface)->alphaModes(),
                   .supportedUsageFlags = kUsages};
  return VK_SUCCESS;
}

VkResult vkGetPhysicalDeviceSurfaceCapabilities2KHR(VkPhysicalDevice device,
                                                    const VkPhysicalDeviceSurfaceInfo2KHR* info,
                                                    VkSurfaceCapabilities2KHR* capabilities) {
  return vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device, info->surface, &capabilities->surfaceCapabilities);
}

VkResult vkGetPhysicalDeviceSurfaceFormatsKHR(VkPhysicalDevice, VkSurfaceKHR surface, uint32_t* count,
                                              VkSurfaceFormatKHR* formats) {
  return enumerate(screenOf(surface)->formats(), count, formats,
                   [](auto& to, VkFormat format) { to = withColorSpace(format); });
}

VkResult vkGetPhysicalDeviceSurfaceFormats2KHR(VkPhysicalDevice, const VkPhysicalDeviceSurfaceInfo2KHR* info,
                                               uint32_t* count, VkSurfaceFormat2KHR* formats) {
  return enumerate(screenOf(info->surface)->formats(), count, formats,
                   [](auto& to, VkFormat format) { to.surfaceFormat = withColorSpace(format); });
}

VkResult vkGetPhysicalDeviceSurfacePresentModesKHR(VkPhysicalDevice, VkSurfaceKHR, uint32_t* count,
                                                   VkPresentModeKHR* modes) {
  return enumerate(kPresentModes, count, modes);
}

VkResult vkGetPhysicalDevicePresentRectanglesKHR(VkPhysicalDevice device, VkSurfaceKHR surface,
                                                 uint32_t* count, VkRect2D* rectangles) {
  VkSurfaceCapabilitiesKHR capabilities{};
  const bool exists = vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device, surface, &capabilities) == VK_SUCCESS;
  const VkRect2D whole{{}, capabilities.maxImageExtent};
  return enumerate(std::span(&whole, exists), count, rectangles);
}

VkResult vkGetDeviceGroupPresentCapabilitiesKHR(VkDevice, VkDeviceGroupPresentCapabilitiesKHR* capabilities) {
  *capabilities = {capabilities->sType, capabilities->pNext, {1}, VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR};
  return VK_SUCCESS;
}

VkResult vkGetDeviceGroupSurfacePresentModesKHR(VkDevice, VkSurfaceKHR,
                                                VkDeviceGroupPresentModeFlagsKHR* modes) {
  *modes = VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR;
  return VK_SUCCESS;
}

}  // namespace rl::vulkan
