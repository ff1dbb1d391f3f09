// The cases that run no shader: copies, blits, submissions and the making of objects.
#include <bit>
#include <map>

#include "../../rtcheck/src/gpu.h"
#include "case.h"

namespace {

constexpr VkImageLayout kLayout = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkBufferUsageFlags kCopied = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
constexpr VkImageSubresourceRange kAllLevels{VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, 1};
constexpr uint32_t kComparedSide = 64;

VkImageSubresourceLayers level(uint32_t number) { return {VK_IMAGE_ASPECT_COLOR_BIT, number, 0, 1}; }

VkOffset3D farCorner(VkExtent3D extent, uint32_t level = 0) {
  return {int32_t(std::max(extent.width >> level, 1u)), int32_t(std::max(extent.height >> level, 1u)), 1};
}

// Smooth, so that drivers which round weights differently still agree.
std::vector<uint8_t> pattern(VkExtent3D extent) {
  std::vector<uint8_t> texels(size_t(4) * extent.width * extent.height);
  for (size_t i = 0; i < texels.size(); ++i) {
    const size_t channel = i % 4, x = i / 4 % extent.width, y = i / 4 / extent.width;
    texels[i] = 160 + 60 * std::sin(0.02f * float(x + y * (1 + channel)));
  }
  return texels;
}

class Chores {
 public:
  explicit Chores(const Case& what)
      : case_(what),
        extent_{what.options.width, what.options.height, 1},
        gpu_(true, std::getenv("WIDE_VALIDATE")),
        texels_(gpu_.keep(gpu_.upload(pattern(extent_), kCopied))),
        result_(picture(VK_FORMAT_R8G8B8A8_UNORM)) {}

  Result run() {
    static const std::map<std::string, Frame (Chores::*)()> kChores{
        {"upload", &Chores::upload},   {"copy", &Chores::copy},        {"clear", &Chores::clear},
        {"display", &Chores::display}, {"enlarge", &Chores::enlarge},  {"mipmaps", &Chores::mipmaps},
        {"submit", &Chores::submit},   {"allocate", &Chores::allocate}};
    const Frame frame = (this->*kChores.at(case_.options.workload))();
    Result result;
    runFrames(case_.options, result, [&](uint32_t) {
      for (uint32_t i = 0; i < case_.count; ++i) frame();
    });
    result.image = cornerOfResult();
    return result;
  }

 private:
  using Frame = std::function<void()>;

  Frame upload() {
    return submitting([this](VkCommandBuffer commands) { fill(commands, result_, texels_); });
  }

  // From an image to a buffer, to another buffer, and to an image again.
  Frame copy() {
    const Image source = picture(VK_FORMAT_R8G8B8A8_UNORM);
    const VkBufferCopy bytes{.size = VkDeviceSize(4) * extent_.width * extent_.height};
    const Buffer& between = gpu_.keep(gpu_.deviceBuffer(bytes.size, kCopied));
    return submitting([=, this, &between](VkCommandBuffer commands) {
      const VkBufferImageCopy region{.imageSubresource = level(0), .imageExtent = extent_};
      vkCmdCopyImageToBuffer(commands, source.handle, kLayout, between.handle, 1, &region);
      Gpu::barrier(commands);
      vkCmdCopyBuffer(commands, between.handle, texels_.handle, 1, &bytes);
      Gpu::barrier(commands);
      fill(commands, result_, texels_);
    });
  }

  // A patch of the pattern goes on top, since a blank result counts as wrong.
  Frame clear() {
    const Image patch = result_;
    result_ = picture(VK_FORMAT_R32G32B32A32_SFLOAT);
    return submitting([=, this](VkCommandBuffer commands) {
      const VkClearColorValue color{{0.1f, 0.2f, 0.3f, 1}};
      vkCmdClearColorImage(commands, result_.handle, kLayout, &color, 1, &kAllLevels);
      Gpu::barrier(commands);
      blit(commands, patch, {4, 4}, result_, {4, 4});
    });
  }

  // How a ray tracer's picture reaches its swapchain.
  Frame display() {
    const Image light = picture(VK_FORMAT_R32G32B32A32_SFLOAT);
    result_ = picture(VK_FORMAT_B8G8R8A8_SRGB);
    return submitting(
        [=, this](VkCommandBuffer commands) { blit(commands, light, extent_, result_, extent_); });
  }

  Frame enlarge() {
    const Image light = picture(VK_FORMAT_R16G16B16A16_SFLOAT);
    return submitting([=, this](VkCommandBuffer commands) {
      blit(commands, light, {extent_.width / 2, extent_.height / 2}, result_, extent_, VK_FILTER_LINEAR);
    });
  }

  Frame mipmaps() {
    const uint32_t levels = std::bit_width(std::max(extent_.width, extent_.height));
    result_ = picture(VK_FORMAT_R8G8B8A8_UNORM, levels);
    resultLevel_ = 2;
    return submitting([=, this](VkCommandBuffer commands) {
      for (uint32_t i = 1; i < levels; ++i) {
        const VkImageBlit region{
            level(i - 1), {{}, farCorner(extent_, i - 1)}, level(i), {{}, farCorner(extent_, i)}};
        vkCmdBlitImage(commands, result_.handle, kLayout, result_.handle, kLayout, 1, &region,
                       VK_FILTER_LINEAR);
        Gpu::barrier(commands);
      }
    });
  }

  Frame submit() {
    return submitting([](VkCommandBuffer) {});
  }

  Frame allocate() {
    return [this] { gpu_.deviceBuffer(VkDeviceSize(4) * extent_.width * extent_.height, kCopied); };
  }

  Frame submitting(const std::function<void(VkCommandBuffer)>& record) {
    return [this, record] { gpu_.submit(record); };
  }

  Image blank(VkExtent3D extent, VkFormat format, uint32_t levels = 1) {
    constexpr VkImageUsageFlags kUsage =
        VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    const Image image = gpu_.image(extent, format, kUsage, levels);
    gpu_.submit([&](VkCommandBuffer commands) {
      Gpu::transition(commands, image.handle, VK_IMAGE_LAYOUT_UNDEFINED, kLayout);
    });
    return image;
  }

  // Its first level holds the pattern.
  Image picture(VkFormat format, uint32_t levels = 1) {
    const Image bytes = blank(extent_, VK_FORMAT_R8G8B8A8_UNORM), image = blank(extent_, format, levels);
    gpu_.submit([&](VkCommandBuffer commands) {
      fill(commands, bytes, texels_);
      Gpu::barrier(commands);
      blit(commands, bytes, extent_, image, extent_);
    });
    return image;
  }

  static void fill(VkCommandBuffer commands, const Image& image, const Buffer& texels) {
    const VkBufferImageCopy region{.imageSubresource = level(0), .imageExtent = image.extent};
    vkCmdCopyBufferToImage(commands, texels.handle, image.handle, kLayout, 1, &region);
  }

  static void blit(VkCommandBuffer commands, const Image& from, VkExtent3D part, const Image& to,
                   VkExtent3D place, VkFilter filter = VK_FILTER_NEAREST, uint32_t fromLevel = 0) {
    const VkImageBlit region{level(fromLevel), {{}, farCorner(part)}, level(0), {{}, farCorner(place)}};
    vkCmdBlitImage(commands, from.handle, kLayout, to.handle, kLayout, 1, &region, filter);
  }

  std::vector<Pixel> cornerOfResult() {
    const VkExtent3D corner{std::min(extent_.width >> resultLevel_, kComparedSide),
                            std::min(extent_.height >> resultLevel_, kComparedSide), 1};
    const Image floats = blank(corner, VK_FORMAT_R32G32B32A32_SFLOAT);
    gpu_.submit([&](VkCommandBuffer commands) {
      blit(commands, result_, corner, floats, corner, VK_FILTER_NEAREST, resultLevel_);
    });
    std::vector<Pixel> pixels(size_t(corner.width) * corner.height);
    gpu_.download(floats, pixels.data());
    return pixels;
  }

  const Case& case_;
  VkExtent3D extent_;
  Gpu gpu_;
  const Buffer& texels_;
  Image result_;
  uint32_t resultLevel_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  return runCase(argc, argv, [](const Case& what) { return Chores(what).run(); });
}
