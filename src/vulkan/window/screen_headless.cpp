// A screen that nobody sees.
#include "support/pages.h"
#include "vulkan/window/screen.h"

namespace rl::vulkan {
namespace {

class UnseenPicture : public Picture {
 public:
  explicit UnseenPicture(Pages pages) : pages_(std::move(pages)) {}

  std::byte* pixels() const override { return pages_.data(); }
  Status show() override { return {}; }

 private:
  Pages pages_;
};

class HeadlessScreen : public Screen {
 public:
  std::span<const VkFormat> formats() const override {
    static constexpr VkFormat kFormats[] = {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB,
                                            VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB};
    return kFormats;
  }

  VkCompositeAlphaFlagsKHR alphaModes() const override { return VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR; }
  Result<std::optional<VkExtent2D>> extent() override { return std::nullopt; }

  Result<std::unique_ptr<Picture>> makePicture(VkExtent2D extent) override {
    return std::make_unique<UnseenPicture>(RL_TRY(Pages::map(pictureSize(extent), true)));
  }
};

}  // namespace

std::unique_ptr<Screen> makeHeadlessScreen() { return std::make_unique<HeadlessScreen>(); }

}  // namespace rl::vulkan
