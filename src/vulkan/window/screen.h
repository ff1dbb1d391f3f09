// What a window system does for a swapchain. A failure means that the window or its connection is gone.
#pragma once

#include <optional>

#include "abi/dispatch.h"
#include "support/frame_channel.h"
#include "support/result.h"
#include "vulkan/object.h"

namespace rl::vulkan {

constexpr size_t kPixelSize = FrameShape::kPixelSize;

// Shaders may use a picture's memory, and so read past its end.
inline size_t pictureSize(VkExtent2D extent) {
  return kPixelSize * extent.width * extent.height + abi::kReadAhead;
}

// Host memory for one picture. Its rows are packed tightly.
class Picture {
 public:
  virtual ~Picture() = default;
  virtual std::byte* pixels() const = 0;
  // The window system has read the pixels by the time this returns.
  virtual Status show() = 0;
};

// A window, as the driver sees it. It outlives its pictures, and is thread-safe.
class Screen {
 public:
  virtual ~Screen() = default;

  // Empty if the driver cannot show pictures here.
  virtual std::span<const VkFormat> formats() const = 0;
  virtual VkCompositeAlphaFlagsKHR alphaModes() const = 0;
  // Nothing if the swapchain decides.
  virtual Result<std::optional<VkExtent2D>> extent() = 0;
  virtual Result<std::unique_ptr<Picture>> makePicture(VkExtent2D extent) = 0;
};

std::unique_ptr<Screen> makeHeadlessScreen();

// These load the X libraries. `connection` stays the application's.
Result<std::unique_ptr<Screen>> makeX11Screen(xcb_connection_t* connection, xcb_window_t window);
Result<xcb_connection_t*> connectionOf(Display* display);
bool canShowOn(xcb_connection_t* connection, xcb_visualid_t visual);

}  // namespace rl::vulkan
