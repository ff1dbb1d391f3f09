// Windows of an X server. Every request is a checked one, so that no error of ours reaches the application's
// events, where Xlib would end the program for it.
#include <sys/mman.h>
#include <sys/socket.h>

#include <cstdlib>

#include "support/file_descriptor.h"
#include "support/pages.h"
#include "vulkan/window/screen.h"
#include "vulkan/window/xcb_library.h"

namespace rl::vulkan {
namespace {

struct Free {
  void operator()(void* reply) const { std::free(reply); }
};

template <class T>
using Reply = std::unique_ptr<T, Free>;

Error lostWindow() { return invalidInput("the window or the connection to its X server is gone"); }

struct Connection {
  template <class T, class Cookie>
  Result<Reply<T>> await(T* (*getReply)(xcb_connection_t*, Cookie, xcb_generic_error_t**),
                         Cookie cookie) const {
    xcb_generic_error_t* error = nullptr;
    Reply<T> reply(getReply(handle, cookie, &error));
    std::free(error);
    if (!reply) return lostWindow();
    return reply;
  }

  Status await(xcb_void_cookie_t cookie) const {
    const Reply<xcb_generic_error_t> error(xcb.xcb_request_check(handle, cookie));
    return error || xcb.xcb_connection_has_error(handle) ? lostWindow() : Status();
  }

  void forget(xcb_void_cookie_t cookie) const {
    xcb.xcb_discard_reply(handle, cookie.sequence);
    xcb.xcb_flush(handle);
  }

  const Xcb& xcb;
  xcb_connection_t* handle;
};

Result<Connection> connect(xcb_connection_t* handle) {
  const Result<Xcb>& xcb = loadXcb();
  if (!xcb) return xcb.error();
  if (xcb->xcb_connection_has_error(handle)) return lostWindow();
  return Connection{*xcb, handle};
}

bool hasFourBytePixels(const Xcb& xcb, const xcb_setup_t* setup, uint8_t depth) {
  return setup->image_byte_order == XCB_IMAGE_ORDER_LSB_FIRST &&
         std::ranges::any_of(std::span(xcb.xcb_setup_pixmap_formats(setup), setup->pixmap_formats_len),
                             [&](const xcb_format_t& format) {
                               return format.depth == depth && format.bits_per_pixel == 8 * kPixelSize;
                             });
}

// The depth of a visual whose pixels are the bytes blue, green, red and one more; 0 for any other.
uint8_t usableDepth(const Connection& connection, xcb_visualid_t id) {
  const Xcb& xcb = connection.xcb;
  const xcb_setup_t* setup = xcb.xcb_get_setup(connection.handle);
  for (auto screen = xcb.xcb_setup_roots_iterator(setup); screen.rem; xcb.xcb_screen_next(&screen))
    for (auto depth = xcb.xcb_screen_allowed_depths_iterator(screen.data); depth.rem;
         xcb.xcb_depth_next(&depth))
      for (const xcb_visualtype_t& visual :
           std::span(xcb.xcb_depth_visuals(depth.data), depth.data->visuals_len))
        if (visual.visual_id == id && visual.red_mask == 0xff0000 && visual.green_mask == 0xff00 &&
            visual.blue_mask == 0xff && hasFourBytePixels(xcb, setup, depth.data->depth))
          return depth.data->depth;
  return 0;
}

// Memory is shared by passing a descriptor, which would break any connection but a local one.
bool canShareMemory(const Connection& connection) {
  const auto& [xcb, handle] = connection;
  constexpr std::pair kFirstWithDescriptors(1, 2);  // a version of MIT-SHM
  int domain = 0;
  socklen_t size = sizeof domain;
  getsockopt(xcb.xcb_get_file_descriptor(handle), SOL_SOCKET, SO_DOMAIN, &domain, &size);
  if (!xcb.hasShm || domain != AF_UNIX) return false;
  const xcb_query_extension_reply_t* extension = xcb.xcb_get_extension_data(handle, xcb.xcb_shm_id);
  if (!extension || !extension->present) return false;
  const auto version = connection.await(xcb.xcb_shm_query_version_reply, xcb.xcb_shm_query_version(handle));
  return version &&
         std::pair<int, int>((*version)->major_version, (*version)->minor_version) >= kFirstWithDescriptors;
}

// What both kinds of picture need to reach their window.
class WindowPicture : public Picture {
 public:
  WindowPicture(const Connection& connection, xcb_window_t window, uint8_t depth, VkExtent2D extent)
      : connection_(connection),
        window_(window),
        depth_(depth),
        extent_(extent),
        context_(connection.xcb.xcb_generate_id(connection.handle)) {
    connection.forget(connection.xcb.xcb_create_gc_checked(connection.handle, context_, window, 0, nullptr));
  }
  WindowPicture(const WindowPicture&) = delete;
  ~WindowPicture() override {
    connection_.forget(connection_.xcb.xcb_free_gc_checked(connection_.handle, context_));
  }

 protected:
  const Connection connection_;
  const xcb_window_t window_;
  const uint8_t depth_;
  const VkExtent2D extent_;
  const xcb_gcontext_t context_;
};

// The server reads the pixels where they were drawn.
class SharedPicture : public WindowPicture {
 public:
  using WindowPicture::WindowPicture;

  ~SharedPicture() override {
    if (segment_) connection_.forget(connection_.xcb.xcb_shm_detach_checked(connection_.handle, segment_));
    if (pixels_ != MAP_FAILED) munmap(pixels_, pictureSize(extent_));
  }

  bool attach() {
    const auto& [xcb, handle] = connection_;
    FileDescriptor file(memfd_create("raylathe", MFD_CLOEXEC));
    if (!file || ftruncate(file.get(), pictureSize(extent_)) != 0) return false;
    pixels_ = mmap(nullptr, pictureSize(extent_), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
    if (pixels_ == MAP_FAILED) return false;
    segment_ = xcb.xcb_generate_id(handle);
    return bool(connection_.await(xcb.xcb_shm_attach_fd_checked(handle, segment_, file.release(), true)));
  }

  std::byte* pixels() const override { return static_cast<std::byte*>(pixels_); }

  Status show() override {
    const auto [width, height] = extent_;
    return connection_.await(connection_.xcb.xcb_shm_put_image_checked(
        connection_.handle, window_, context_, width, height, 0, 0, width, height, 0, 0, depth_,
        XCB_IMAGE_FORMAT_Z_PIXMAP, false, segment_, 0));
  }

 private:
  void* pixels_ = MAP_FAILED;
  xcb_shm_seg_t segment_ = 0;
};

// The pixels travel over the connection, in as many bands as the server's limit on a request demands.
class SentPicture : public WindowPicture {
 public:
  SentPicture(const Connection& connection, xcb_window_t window, uint8_t depth, VkExtent2D extent,
              Pages pages)
      : WindowPicture(connection, window, depth, extent), pages_(std::move(pages)) {}

  std::byte* pixels() const override { return pages_.data(); }

  Status show() override {
    const auto& [xcb, handle] = connection_;
    const auto [width, height] = extent_;
    // Lengths are in words, and so in pixels. A long request has one more word in its header.
    constexpr uint32_t kHeader = sizeof(xcb_put_image_request_t) / 4 + 1;
    const uint32_t room = std::max(xcb.xcb_get_maximum_request_length(handle), kHeader + width) - kHeader;
    for (uint32_t y = 0; y < height; y += room / width) {
      const uint32_t rows = std::min(room / width, height - y);
      RL_TRY(connection_.await(xcb.xcb_put_image_checked(
          handle, XCB_IMAGE_FORMAT_Z_PIXMAP, window_, context_, width, rows, 0, y, 0, depth_,
          kPixelSize * width * rows, reinterpret_cast<const uint8_t*>(pixels() + kPixelSize * width * y))));
    }
    return {};
  }

 private:
  Pages pages_;
};

class X11Screen : public Screen {
 public:
  X11Screen(const Connection& connection, xcb_window_t window, uint8_t depth)
      : connection_(connection), window_(window), depth_(depth) {}

  std::span<const VkFormat> formats() const override {
    static constexpr VkFormat kFormats[] = {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB};
    return std::span(kFormats).first(depth_ != 0 ? std::size(kFormats) : 0);
  }

  // A compositor blends a window of 32 bits by its alpha.
  VkCompositeAlphaFlagsKHR alphaModes() const override {
    return VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR |
           (depth_ == 32 ? VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR : VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR);
  }

  Result<std::optional<VkExtent2D>> extent() override {
    const auto& [xcb, handle] = connection_;
    const auto geometry =
        RL_TRY(connection_.await(xcb.xcb_get_geometry_reply, xcb.xcb_get_geometry(handle, window_)));
    return VkExtent2D{geometry->width, geometry->height};
  }

  Result<std::unique_ptr<Picture>> makePicture(VkExtent2D extent) override {
    if (canShareMemory(connection_))
      if (auto shared = std::make_unique<SharedPicture>(connection_, window_, depth_, extent);
          shared->attach())
        return shared;
    return std::make_unique<SentPicture>(connection_, window_, depth_, extent,
                                         RL_TRY(Pages::map(pictureSize(extent), true)));
  }

 private:
  const Connection connection_;
  const xcb_window_t window_;
  const uint8_t depth_;  // 0 if the visual is of no use
};

}  // namespace

Result<std::unique_ptr<Screen>> makeX11Screen(xcb_connection_t* handle, xcb_window_t window) {
  const Connection connection = RL_TRY(connect(handle));
  const Xcb& xcb = connection.xcb;
  const auto attributes = RL_TRY(
      connection.await(xcb.xcb_get_window_attributes_reply, xcb.xcb_get_window_attributes(handle, window)));
  return std::make_unique<X11Screen>(connection, window, usableDepth(connection, attributes->visual));
}

bool canShowOn(xcb_connection_t* handle, xcb_visualid_t visual) {
  const Result<Connection> connection = connect(handle);
  return connection && usableDepth(*connection, visual) != 0;
}

}  // namespace rl::vulkan
