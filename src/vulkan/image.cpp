#include "vulkan/image.h"

#include "support/align.h"
#include "vulkan/device.h"
#include "vulkan/errors.h"
#include "vulkan/formats.h"
#include "vulkan/memory.h"
#include "vulkan/window/swapchain.h"

rl::DeviceImage VkImage_T::plane(VkImageAspectFlags aspects) const {
  rl::DeviceImage result = (planes.front().first & aspects ? planes.front() : planes.back()).second;
  result.address += address;
  return result;
}

namespace rl::vulkan {
namespace {

template <class View>
VkResult createView(View** view, const Result<abi::ImageDescriptor>& descriptor, const auto&... fields) {
  return descriptor ? create(view, *descriptor, fields...) : report(descriptor.error());
}

Footprint footprintOf(VkImage image) { return {image->size, kImageAlignment, image->sparse != nullptr}; }

}  // namespace

Status layOutPlanes(const VkImageCreateInfo& info, VkImage_T& image) {
  for (const auto& [aspect, format] : planesOf(info.format)) {
    const ImageLayout layout =
        RL_TRY(layOutImage(format, extentOf(info.extent), info.mipLevels, info.arrayLayers, info.samples));
    const uint64_t offset = alignUp(image.size, kImageAlignment);
    image.planes.push_back({aspect, {layout, offset}});
    image.size = offset + layout.size;
  }
  return {};
}

VkResult vkCreateImage(VkDevice device, const VkImageCreateInfo* info, const VkAllocationCallbacks*,
                       VkImage* image) {
  if (!(info->samples & sampleCountsFor(info->usage)))
    return report(unsupported("an image of this usage cannot have ", info->samples, " samples"));
  VkImage_T made;
  if (Status status = layOutPlanes(*info, made); !status) {
    report(status);
    // Vulkan asks for this result when an image is larger than maxResourceSize.
    return status.error().kind == ErrorKind::OutOfMemory ? VK_ERROR_OUT_OF_DEVICE_MEMORY : VK_ERROR_UNKNOWN;
  }
  if (info->flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT) {
    if (VkResult result = reserve(device, made.size, made.sparse); result != VK_SUCCESS) return result;
    made.address = made.sparse->address();
    made.lifetime = Lifetime(device);
  }
  return create(image, std::move(made));
}

void vkDestroyImage(VkDevice device, VkImage image, const VkAllocationCallbacks*) { destroy(device, image); }

void vkGetImageMemoryRequirements2(VkDevice device, const VkImageMemoryRequirementsInfo2* info,
                                   VkMemoryRequirements2* requirements) {
  describeRequirements(device, footprintOf(info->image), *requirements);
}

void vkGetImageMemoryRequirements(VkDevice device, VkImage image, VkMemoryRequirements* requirements) {
  *requirements = requirementsOf(device, footprintOf(image));
}

void vkGetDeviceImageMemoryRequirements(VkDevice device, const VkDeviceImageMemoryRequirements* info,
                                        VkMemoryRequirements2* requirements) {
  // No memory is large enough for an image that cannot be created.
  describeRequirements(device, {largestAllocation(device->backEnd()) + 1, kImageAlignment}, *requirements);
  const VkImageCreateInfo& image = *info->pCreateInfo;
  if (VkImage_T trial; report(layOutPlanes(image, trial)) == VK_SUCCESS)
    describeRequirements(
        device, {trial.size, kImageAlignment, bool(image.flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT)},
        *requirements);
}

VkResult vkBindImageMemory(VkDevice device, VkImage image, VkDeviceMemory handle, VkDeviceSize offset) {
  image->address = handle->memory->address() + offset;
  image->lifetime = Lifetime(device, handle->lifetime.watch());
  return VK_SUCCESS;
}

VkResult vkBindImageMemory2(VkDevice device, uint32_t count, const VkBindImageMemoryInfo* infos) {
  for (const VkBindImageMemoryInfo& info : std::span(infos, count)) {
    const auto* alias = findExtension<VkBindImageMemorySwapchainInfoKHR>(
        info, VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR);
    if (alias && alias->swapchain) {
      VkImage shown = alias->swapchain->images().at(alias->imageIndex);
      info.image->address = shown->address;
      info.image->lifetime = Lifetime(device, shown->lifetime.watch());
    } else {
      vkBindImageMemory(device, info.image, info.memory, info.memoryOffset);
    }
  }
  return VK_SUCCESS;
}

void vkGetImageSubresourceLayout(VkDevice, VkImage image, const VkImageSubresource* subresource,
                                 VkSubresourceLayout* layout) {
  const DeviceImage plane = image->plane(subresource->aspectMask);
  const LevelLayout level = plane.layout.level(subresource->mipLevel);
  *layout = {.offset = plane.address - image->address + subresource->arrayLayer * plane.layout.layerPitch +
                       level.offset,
             .size = level.size,
             .rowPitch = level.rowPitch,
             .arrayPitch = plane.layout.layerPitch,
             .depthPitch = level.slicePitch};
}

VkResult vkCreateImageView(VkDevice device, const VkImageViewCreateInfo* info, const VkAllocationCallbacks*,
                           VkImageView* view) {
  auto [r, g, b, a] = info->components;
  const DeviceImage plane = info->image->plane(info->subresourceRange.aspectMask);
  const ViewDescription description{
      abi::ImageShape(info->viewType),
      planesOf(info->format).size() > 1 ? plane.layout.format : uint32_t(info->format),
      rangeOf(info->subresourceRange),
      {abi::Swizzle(r), abi::Swizzle(g), abi::Swizzle(b), abi::Swizzle(a)}};
  return createView(view, describeImage(plane.layout, plane.address, description), info->image, info->format,
                    info->subresourceRange, Lifetime(device, info->image->lifetime.watch()));
}

void vkDestroyImageView(VkDevice, VkImageView view, const VkAllocationCallbacks*) { delete view; }

VkResult vkCreateBufferView(VkDevice device, const VkBufferViewCreateInfo* info, const VkAllocationCallbacks*,
                            VkBufferView* view) {
  const MemoryRange range = info->buffer->range(info->offset, info->range);
  return createView(view, describeTexelBuffer(info->format, range.address, range.size),
                    Lifetime(device, info->buffer->lifetime.watch()));
}

void vkDestroyBufferView(VkDevice, VkBufferView view, const VkAllocationCallbacks*) { delete view; }

VkResult vkCreateSampler(VkDevice, const VkSamplerCreateInfo* info, const VkAllocationCallbacks*,
                         VkSampler* sampler) {
  return create(
      sampler, describeSampler({
                   .magnify = Filter(info->magFilter),
                   .minify = Filter(info->minFilter),
                   .mipmap = Filter(info->mipmapMode),
                   .addressMode = {abi::AddressMode(info->addressModeU), abi::AddressMode(info->addressModeV),
                                   abi::AddressMode(info->addressModeW)},
                   .lodBias = info->mipLodBias,
                   .minLod = info->minLod,
                   .maxLod = info->maxLod,
                   .border = BorderColor(info->borderColor),
                   .unnormalized = info->unnormalizedCoordinates != VK_FALSE,
                   .comparison = uint32_t(info->compareEnable ? info->compareOp : VK_COMPARE_OP_NEVER),
                   .maxAnisotropy = info->anisotropyEnable ? info->maxAnisotropy : 1,
               }));
}

void vkDestroySampler(VkDevice, VkSampler sampler, const VkAllocationCallbacks*) { delete sampler; }

}  // namespace rl::vulkan
