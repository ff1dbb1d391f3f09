#include "vulkan/formats.h"

#include <bit>

#include "device/drawing.h"
#include "runtime/images.h"
#include "vulkan/instance.h"

namespace rl::vulkan {
namespace {

struct VertexFormats {
  bvh::ComponentType type;
  std::array<VkFormat, 3> formats;  // with two, three and four components
};

constexpr VertexFormats kVertexFormats[] = {
    {bvh::ComponentType::Float32,
     {VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT}},
    {bvh::ComponentType::Float16,
     {VK_FORMAT_R16G16_SFLOAT, VK_FORMAT_R16G16B16_SFLOAT, VK_FORMAT_R16G16B16A16_SFLOAT}},
    {bvh::ComponentType::Float64,
     {VK_FORMAT_R64G64_SFLOAT, VK_FORMAT_R64G64B64_SFLOAT, VK_FORMAT_R64G64B64A64_SFLOAT}},
    {bvh::ComponentType::Snorm16,
     {VK_FORMAT_R16G16_SNORM, VK_FORMAT_R16G16B16_SNORM, VK_FORMAT_R16G16B16A16_SNORM}},
    {bvh::ComponentType::Unorm16,
     {VK_FORMAT_R16G16_UNORM, VK_FORMAT_R16G16B16_UNORM, VK_FORMAT_R16G16B16A16_UNORM}},
    {bvh::ComponentType::Snorm8, {VK_FORMAT_R8G8_SNORM, VK_FORMAT_R8G8B8_SNORM, VK_FORMAT_R8G8B8A8_SNORM}},
    {bvh::ComponentType::Unorm8, {VK_FORMAT_R8G8_UNORM, VK_FORMAT_R8G8B8_UNORM, VK_FORMAT_R8G8B8A8_UNORM}},
    {bvh::ComponentType::Unorm10,
     {VK_FORMAT_UNDEFINED, VK_FORMAT_UNDEFINED, VK_FORMAT_A2B10G10R10_UNORM_PACK32}},
};

using Features = VkFormatFeatureFlags2;

constexpr Features kWithoutFormat = VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT |
                                    VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;

constexpr Features when(bool condition, Features features) { return condition ? features : 0; }

// Depth with stencil has the features of its depth.
std::optional<FormatInfo> infoOf(VkFormat format) { return formatInfo(planesOf(format).front().format); }

// A device that cannot draw reports them too. Vulkan requires them of every device, and programs that never
// draw, such as Amber, insist on them.
Features attachmentFeatures(VkFormat format) {
  const FormatInfo info = infoOf(format).value_or(FormatInfo{});
  if (info.depth || info.stencil) return VK_FORMAT_FEATURE_2_DEPTH_STENCIL_ATTACHMENT_BIT;
  return when(draw::isColorAttachmentFormat(format),
              VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT |
                  when(info.linearFilter, VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BLEND_BIT));
}

// The same for both tilings.
Features imageFeatures(VkFormat format) {
  const std::optional<FormatInfo> info = infoOf(format);
  if (!info) return 0;
  return VK_FORMAT_FEATURE_2_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_2_TRANSFER_DST_BIT |
         when(info->sampled, VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_2_BLIT_SRC_BIT) |
         when(info->sampled && !info->compressed, VK_FORMAT_FEATURE_2_BLIT_DST_BIT) |
         when(info->linearFilter, VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT) |
         when(info->depth, VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_DEPTH_COMPARISON_BIT) |
         when(info->storage, VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT | kWithoutFormat) |
         when(info->atomics, VK_FORMAT_FEATURE_2_STORAGE_IMAGE_ATOMIC_BIT) | attachmentFeatures(format);
}

Features bufferFeatures(VkFormat format) {
  const FormatInfo info = formatInfo(format).value_or(FormatInfo{});
  return when(info.uniformTexelBuffer, VK_FORMAT_FEATURE_2_UNIFORM_TEXEL_BUFFER_BIT) |
         when(!attributePartsOf(format).empty(), VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT) |
         when(info.storage, VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT | kWithoutFormat) |
         when(info.atomics, VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_ATOMIC_BIT) |
         when(vertexFormatOf(format).has_value(),
              VK_FORMAT_FEATURE_2_ACCELERATION_STRUCTURE_VERTEX_BUFFER_BIT_KHR);
}

// The first form of the flags has 31 bits.
VkFormatFeatureFlags narrowed(Features features) { return features & INT32_MAX; }

Features usagesOf(Features features) {
  constexpr Features kAnyAttachment =
      VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
  return VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
         when(features & VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT, VK_IMAGE_USAGE_SAMPLED_BIT) |
         when(features & VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT, VK_IMAGE_USAGE_STORAGE_BIT) |
         when(features & VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT,
              VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | kAnyAttachment) |
         when(features & VK_FORMAT_FEATURE_2_DEPTH_STENCIL_ATTACHMENT_BIT,
              VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | kAnyAttachment);
}

bool supportsImage(VkFormat format, VkImageUsageFlags usage, VkImageCreateFlags flags) {
  constexpr VkImageCreateFlags kFlags =
      VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT |
      VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT | VK_IMAGE_CREATE_ALIAS_BIT |
      VK_IMAGE_CREATE_EXTENDED_USAGE_BIT | VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT;
  const std::optional<FormatInfo> info = infoOf(format);
  if (!info || flags & ~kFlags) return false;
  // With extended usage, it is enough that a colour view of the same texel size has the usage. There is
  // always one that has all that R32_UINT has.
  const bool hasOtherViews = flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT && !info->depth && !info->stencil &&
                             (!info->compressed || flags & VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT);
  return !(usage & ~usagesOf(imageFeatures(hasOtherViews ? VK_FORMAT_R32_UINT : format)));
}

}  // namespace

std::vector<Plane> planesOf(VkFormat format) {
  auto withStencil = [](VkFormat depth) {
    return std::vector<Plane>{{VK_IMAGE_ASPECT_DEPTH_BIT, depth},
                              {VK_IMAGE_ASPECT_STENCIL_BIT, VK_FORMAT_S8_UINT}};
  };
  if (format == VK_FORMAT_D16_UNORM_S8_UINT) return withStencil(VK_FORMAT_D16_UNORM);
  if (format == VK_FORMAT_D24_UNORM_S8_UINT) return withStencil(VK_FORMAT_X8_D24_UNORM_PACK32);
  if (format == VK_FORMAT_D32_SFLOAT_S8_UINT) return withStencil(VK_FORMAT_D32_SFLOAT);
  const FormatInfo info = formatInfo(format).value_or(FormatInfo{});
  if (info.stencil) return {{VK_IMAGE_ASPECT_STENCIL_BIT, format}};
  return {{info.depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, format}};
}

// 64-bit components are never converted, so they are fetched as pairs of words.
std::vector<VkFormat> attributePartsOf(VkFormat format) {
  if (draw::isVertexFormat(format)) return {format};
  if (format < VK_FORMAT_R64_UINT || format > VK_FORMAT_R64G64B64A64_SFLOAT) return {};
  constexpr uint32_t kTypes = 3;  // unsigned, signed and float
  const uint32_t components = (format - VK_FORMAT_R64_UINT) / kTypes + 1;
  std::vector parts(components / 2, VK_FORMAT_R32G32B32A32_UINT);
  if (components % 2) parts.push_back(VK_FORMAT_R32G32_UINT);
  return parts;
}

std::optional<bvh::VertexFormat> vertexFormatOf(VkFormat format) {
  if (format == VK_FORMAT_UNDEFINED) return std::nullopt;
  for (const auto& [type, formats] : kVertexFormats)
    for (uint32_t i = 0; i < formats.size(); ++i)
      if (formats[i] == format) return bvh::VertexFormat{type, i + 2};
  return std::nullopt;
}

void vkGetPhysicalDeviceFormatProperties(VkPhysicalDevice, VkFormat format, VkFormatProperties* properties) {
  *properties = {};  // in case memory runs out
  const VkFormatFeatureFlags image = narrowed(imageFeatures(format));
  *properties = {image, image, narrowed(bufferFeatures(format))};
}

void vkGetPhysicalDeviceFormatProperties2(VkPhysicalDevice device, VkFormat format,
                                          VkFormatProperties2* properties) {
  vkGetPhysicalDeviceFormatProperties(device, format, &properties->formatProperties);
  if (auto* full = findExtension<VkFormatProperties3>(*properties, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3))
    *full = {full->sType, full->pNext, imageFeatures(format), imageFeatures(format), bufferFeatures(format)};
}

VkResult vkGetPhysicalDeviceImageFormatProperties(VkPhysicalDevice device, VkFormat format, VkImageType type,
                                                  VkImageTiling tiling, VkImageUsageFlags usage,
                                                  VkImageCreateFlags flags,
                                                  VkImageFormatProperties* properties) {
  *properties = {};
  if (!device->backEnd->discrete())
    flags &= ~VK_IMAGE_CREATE_SPARSE_BINDING_BIT;  // the CPU allows it with anything
  if (!supportsImage(format, usage, flags)) return VK_ERROR_FORMAT_NOT_SUPPORTED;
  const bool isVolume = type == VK_IMAGE_TYPE_3D;
  const bool canMultisample = type == VK_IMAGE_TYPE_2D && tiling == VK_IMAGE_TILING_OPTIMAL &&
                              !(flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) && attachmentFeatures(format);
  const uint32_t side = abi::kMaxImageSide;
  *properties = {.maxExtent = {side, type == VK_IMAGE_TYPE_1D ? 1 : side, isVolume ? side : 1},
                 .maxMipLevels = uint32_t(std::bit_width(side)),
                 .maxArrayLayers = isVolume ? 1 : abi::kMaxImageLayers,
                 .sampleCounts = canMultisample ? sampleCountsFor(usage) : VK_SAMPLE_COUNT_1_BIT,
                 .maxResourceSize = abi::kMaxImageSize};
  return VK_SUCCESS;
}

VkResult vkGetPhysicalDeviceImageFormatProperties2(VkPhysicalDevice device,
                                                   const VkPhysicalDeviceImageFormatInfo2* info,
                                                   VkImageFormatProperties2* properties) {
  const auto* external = findExtension<VkPhysicalDeviceExternalImageFormatInfo>(
      *info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
  properties->imageFormatProperties = {};
  if (external && external->handleType != 0) return VK_ERROR_FORMAT_NOT_SUPPORTED;
  const auto* stencil =
      findExtension<VkImageStencilUsageCreateInfo>(*info, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO);
  const VkImageUsageFlags usage = info->usage | (stencil ? stencil->stencilUsage : 0);
  return vkGetPhysicalDeviceImageFormatProperties(device, info->format, info->type, info->tiling, usage,
                                                  info->flags, &properties->imageFormatProperties);
}

}  // namespace rl::vulkan
