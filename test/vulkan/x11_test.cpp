// Swapchains of X11 windows, on a server that each test starts.
#include <cstdio>
#include <fstream>
#include <sstream>

#include "vulkan/presenter.h"
// Last, because of Xlib's macros.
#include <X11/Xlib-xcb.h>
#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

namespace rl::test {
namespace {

// It ends when its last client leaves.
class Server {
 public:
  void start(const std::string& options) {
    // NOLINTNEXTLINE(bugprone-command-processor): the options are constants.
    process_ = popen(("exec Xvfb -displayfd 1 -terminate -nolisten tcp 2>/dev/null " + options).c_str(), "r");
    char number[16] = {};
    if (!std::fgets(number, sizeof number, process_)) throw std::runtime_error("Xvfb did not start");
    XInitThreads();
    display = XOpenDisplay((':' + std::string(number, std::strcspn(number, "\n"))).c_str());
    if (!display) throw std::runtime_error("Xvfb takes no connection");
    connection = XGetXCBConnection(display);
  }

  ~Server() {
    if (display) XCloseDisplay(display);
    if (process_) pclose(process_);
  }

  Display* display = nullptr;
  xcb_connection_t* connection = nullptr;

 private:
  FILE* process_ = nullptr;
};

// The server outlives the device's objects.
class X11 : protected Server, public Presenter {
 protected:
  Window window(VkExtent2D extent) {
    const Window made =
        XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, extent.width, extent.height, 0, 0, 0);
    XMapWindow(display, made);
    return made;
  }

  VkSurfaceKHR xlibSurface(Window window) {
    const VkXlibSurfaceCreateInfoKHR info{VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR, nullptr, 0, display,
                                          window};
    VkSurfaceKHR surface;
    CHECK_VK(vkCreateXlibSurfaceKHR(instance, &info, nullptr, &surface));
    return keep(surface);
  }

  VkSurfaceKHR xcbSurface(xcb_window_t window, xcb_connection_t* other = nullptr) {
    const VkXcbSurfaceCreateInfoKHR info{VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR, nullptr, 0,
                                         other ? other : connection, window};
    VkSurfaceKHR surface;
    CHECK_VK(vkCreateXcbSurfaceKHR(instance, &info, nullptr, &surface));
    return keep(surface);
  }

  // What the three ways of asking say.
  std::array<VkBool32, 3> supportOf(VkSurfaceKHR surface) {
    const VisualID visual = XVisualIDFromVisual(DefaultVisual(display, 0));
    std::array support{VK_FALSE, vkGetPhysicalDeviceXlibPresentationSupportKHR(physical, 0, display, visual),
                       vkGetPhysicalDeviceXcbPresentationSupportKHR(physical, 0, connection, visual)};
    CHECK_VK(vkGetPhysicalDeviceSurfaceSupportKHR(physical, 0, surface, support.data()));
    return support;
  }

  bool shows(Window window, VkExtent2D extent, uint32_t frame) {
    CHECK_VK(vkQueueWaitIdle(queues[0]));
    XImage* image = XGetImage(display, window, 0, 0, extent.width, extent.height, AllPlanes, ZPixmap);
    const std::span pixels(reinterpret_cast<const uint32_t*>(image->data), extent.width * extent.height);
    const bool areEqual = std::ranges::equal(pixels, patternOf(extent, frame),
                                             [](uint32_t a, uint32_t b) { return (a ^ b) << 8 == 0; });
    image->f.destroy_image(image);
    return areEqual;
  }
};

bool sharesMemory() {
  std::ostringstream maps;
  maps << std::ifstream("/proc/self/maps").rdbuf();
  return maps.str().find("memfd:raylathe") != std::string::npos;
}

TEST_F(X11, AWindowShowsItsFramesUntilItIsGone) {
  constexpr VkExtent2D kFirst{101, 67}, kSecond{64, 90};
  start("-screen 0 128x128x24");
  const Window shown = window(kFirst);
  VkSurfaceKHR surface = xlibSurface(shown);
  EXPECT_THAT(supportOf(surface), Each(VK_TRUE));
  const Chain first = swapchain(describe(surface, kFirst));
  EXPECT_TRUE(sharesMemory());
  for (uint32_t frame = 0; frame < 5; ++frame) CHECK_VK(show(first, frame));
  EXPECT_TRUE(shows(shown, kFirst, 4));

  XResizeWindow(display, shown, kSecond.width, kSecond.height);
  EXPECT_EQ(show(first, 5), VK_SUBOPTIMAL_KHR);
  VkSurfaceCapabilitiesKHR capabilities;
  CHECK_VK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical, surface, &capabilities));
  VkSwapchainCreateInfoKHR info = describe(surface, capabilities.currentExtent);
  info.oldSwapchain = first.handle;
  const Chain second = swapchain(info);
  CHECK_VK(show(second, 6));
  EXPECT_TRUE(shows(shown, kSecond, 6));

  uint32_t index = 0;
  CHECK_VK(acquire(second, index));
  XDestroyWindow(display, shown);
  present(second, index, paint(second.images[index], kSecond, 7));
  CHECK_VK(vkQueueWaitIdle(queues[0]));
  XSync(display, False);  // an error that reached Xlib would end the test here
  EXPECT_EQ(show(second, 8), VK_ERROR_SURFACE_LOST_KHR);
  EXPECT_EQ(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical, surface, &capabilities),
            VK_ERROR_SURFACE_LOST_KHR);
}

TEST_F(X11, AClosedConnectionLosesTheSurface) {
  constexpr VkExtent2D kExtent{32, 32};
  start("-screen 0 64x64x24");
  // Xlib would end the program with its own.
  xcb_connection_t* doomed = xcb_connect(DisplayString(display), nullptr);
  atEnd(doomed, [=] { xcb_disconnect(doomed); });
  const xcb_window_t shown = xcb_generate_id(doomed);
  xcb_create_window(doomed, XCB_COPY_FROM_PARENT, shown, DefaultRootWindow(display), 0, 0, kExtent.width,
                    kExtent.height, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, 0, nullptr);
  const Chain chain = swapchain(describe(xcbSurface(shown, doomed), kExtent));
  uint32_t index = 0;
  CHECK_VK(acquire(chain, index));
  XKillClient(display, shown);
  XSync(display, False);
  present(chain, index, paint(chain.images[index], kExtent, 0));
  CHECK_VK(vkQueueWaitIdle(queues[0]));
  EXPECT_EQ(show(chain, 1), VK_ERROR_SURFACE_LOST_KHR);
}

TEST_F(X11, WithoutSharedMemoryAFrameCanBeLargerThanARequest) {
  constexpr VkExtent2D kExtent{1201, 900};
  start("-screen 0 1280x900x24 -extension MIT-SHM -maxbigreqsize 1");
  ASSERT_LT(XExtendedMaxRequestSize(display), kExtent.width * kExtent.height);
  const Window shown = window(kExtent);
  const Chain chain = swapchain(describe(xcbSurface(shown), kExtent));
  EXPECT_FALSE(sharesMemory());
  CHECK_VK(show(chain, 3));
  EXPECT_TRUE(shows(shown, kExtent, 3));
}

TEST_F(X11, WindowsThatCannotBeUsedAreNotSupported) {
  start("-screen 0 64x64x16");
  EXPECT_THAT(supportOf(xcbSurface(window({8, 8}))), Each(VK_FALSE));
  EXPECT_THAT(printedBy([&] { EXPECT_FALSE(supportOf(xcbSurface(0x123456))[0]); }),
              IsOneErrorAbout("window"));
}

}  // namespace
}  // namespace rl::test
