#include "vulkan/formats.h"

#include <bit>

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

// No queue draws, but programs that never draw, such as Amber, still insist on colour attachments.
VkFormatFeatureFlags imageFeatures(const FormatInfo& info) {
  return VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_TRANSFER_SRC_BIT |
         VK_FORMAT_FEATURE_TRANSFER_DST_BIT |
         (info.linearFilter ? VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT : 0) |
         (info.storage ? VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT | VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT : 0) |
         (info.atomics ? VK_FORMAT_FEATURE_STORAGE_IMAGE_ATOMIC_BIT : 0);
}

VkFormatFeatureFlags bufferFeatures(const FormatInfo& info) {
  return (info.uniformTexelBuffer ? VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT : 0) |
         (info.storage ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT : 0) |
         (info.atomics ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_ATOMIC_BIT : 0);
}

bool supportsImage(VkFormat format, VkImageUsageFlags usage, VkImageCreateFlags flags) {
  constexpr VkImageCreateFlags kFlags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT |
                                        VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT |
                                        VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT | VK_IMAGE_CREATE_ALIAS_BIT |
                                        VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
  const std::optional<FormatInfo> info = formatInfo(format);
  if (!info || flags & ~kFlags) return false;
  VkImageUsageFlags usages =
      VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  // With extended usage, a view of another format of the same size may be the storage image.
  if (info->storage || (flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT && std::has_single_bit(info->texelSize)))
    usages |= VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  return !(usage & ~usages);
}

}  // namespace

std::optional<bvh::VertexFormat> vertexFormatOf(VkFormat format) {
  if (format == VK_FORMAT_UNDEFINED) return std::nullopt;
  for (const auto& [type, formats] : kVertexFormats)
    for (uint32_t i = 0; i < formats.size(); ++i)
      if (formats[i] == format) return bvh::VertexFormat{type, i + 2};
  return std::nullopt;
}

void vkGetPhysicalDeviceFormatProperties(VkPhysicalDevice, VkFormat format, VkFormatProperties* properties) {
  *properties = {};
  if (const std::optional<FormatInfo> info = formatInfo(format))
    *properties = {imageFeatures(*info), imageFeatures(*info), bufferFeatures(*info)};
  if (vertexFormatOf(format))
    properties->bufferFeatures |= VK_FORMAT_FEATURE_ACCELERATION_STRUCTURE_VERTEX_BUFFER_BIT_KHR;
}

void vkGetPhysicalDeviceFormatProperties2(VkPhysicalDevice device, VkFormat format,
                                          VkFormatProperties2* properties) {
  vkGetPhysicalDeviceFormatProperties(device, format, &properties->formatProperties);
}

VkResult vkGetPhysicalDeviceImageFormatProperties(VkPhysicalDevice device, VkFormat format, VkImageType type,
                                                  VkImageTiling, VkImageUsageFlags usage,
                                                  VkImageCreateFlags flags,
                                                  VkImageFormatProperties* properties) {
  *properties = {};
  if (!device->backEnd->discrete())
    flags &= ~VK_IMAGE_CREATE_SPARSE_BINDING_BIT;  // the CPU allows it with anything
  if (!supportsImage(format, usage, flags)) return VK_ERROR_FORMAT_NOT_SUPPORTED;
  const bool isVolume = type == VK_IMAGE_TYPE_3D;
  const uint32_t side = abi::kMaxImageSide;
  *properties = {.maxExtent = {side, type == VK_IMAGE_TYPE_1D ? 1 : side, isVolume ? side : 1},
                 .maxMipLevels = uint32_t(std::bit_width(side)),
                 .maxArrayLayers = isVolume ? 1 : abi::kMaxImageLayers,
                 .sampleCounts = VK_SAMPLE_COUNT_1_BIT,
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
  return vkGetPhysicalDeviceImageFormatProperties(device, info->format, info->type, info->tiling, info->usage,
                                                  info->flags, &properties->imageFormatProperties);
}

}  // namespace rl::vulkan
