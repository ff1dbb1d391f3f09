#include "vulkan/image.h"

#include "vulkan/device.h"
#include "vulkan/errors.h"
#include "vulkan/memory.h"

namespace rl::vulkan {
namespace {

template <class View>
VkResult createView(View** view, const Result<abi::ImageDescriptor>& descriptor) {
  return descriptor ? create(view, *descriptor) : report(descriptor.error());
}

Footprint footprintOf(VkImage image) {
  return {image->layout.size, kImageAlignment, image->sparse != nullptr};
}

}  // namespace

VkResult vkCreateImage(VkDevice device, const VkImageCreateInfo* info, const VkAllocationCallbacks*,
                       VkImage* image) {
  if (info->samples != VK_SAMPLE_COUNT_1_BIT)
    return report(unsupported("multisampled images are not supported"));
  auto layout = layOutImage(info->format, extentOf(info->extent), info->mipLevels, info->arrayLayers);
  // Vulkan asks for this result when an image is larger than maxResourceSize.
  const VkResult failure = formatInfo(info->format) ? VK_ERROR_OUT_OF_DEVICE_MEMORY : VK_ERROR_UNKNOWN;
  if (!layout) return report(layout.error(), failure);
  VkImage_T made{{*layout}};
  if (info->flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT) {
    if (VkResult result = reserve(device, layout->size, made.sparse); result != VK_SUCCESS) return result;
    made.address = made.sparse->address();
  }
  return create(image, std::move(made));
}

void vkDestroyImage(VkDevice, VkImage image, const VkAllocationCallbacks*) { delete image; }

void vkGetImageMemoryRequirements2(VkDevice device, const VkImageMemoryRequirementsInfo2* info,
                                   VkMemoryRequirements2* requirements) {
  describeRequirements(device, footprintOf(info->image), *requirements);
}

void vkGetImageMemoryRequirements(VkDevice device, VkImage image, VkMemoryRequirements* requirements) {
  *requirements = requirementsOf(device, footprintOf(image));
}

void vkGetDeviceImageMemoryRequirements(VkDevice device, const VkDeviceImageMemoryRequirements* info,
                                        VkMemoryRequirements2* requirements) {
  VkImage trial = VK_NULL_HANDLE;
  // No memory is large enough for an image that cannot be created.
  const Footprint impossible{largestAllocation(device->backEnd()) + 1, kImageAlignment};
  const bool exists = vkCreateImage(device, info->pCreateInfo, nullptr, &trial) == VK_SUCCESS;
  describeRequirements(device, exists ? footprintOf(trial) : impossible, *requirements);
  delete trial;
}

VkResult vkBindImageMemory(VkDevice, VkImage image, VkDeviceMemory handle, VkDeviceSize offset) {
  image->address = handle->memory->address() + offset;
  return VK_SUCCESS;
}

VkResult vkBindImageMemory2(VkDevice device, uint32_t count, const VkBindImageMemoryInfo* infos) {
  for (const VkBindImageMemoryInfo& info : std::span(infos, count))
    vkBindImageMemory(device, info.image, info.memory, info.memoryOffset);
  return VK_SUCCESS;
}

void vkGetImageSubresourceLayout(VkDevice, VkImage image, const VkImageSubresource* subresource,
                                 VkSubresourceLayout* layout) {
  const LevelLayout level = image->layout.level(subresource->mipLevel);
  *layout = {.offset = subresource->arrayLayer * image->layout.layerPitch + level.offset,
             .size = level.size,
             .rowPitch = level.rowPitch,
             .arrayPitch = image->layout.layerPitch,
             .depthPitch = level.slicePitch};
}

VkResult vkCreateImageView(VkDevice, const VkImageViewCreateInfo* info, const VkAllocationCallbacks*,
                           VkImageView* view) {
  auto [r, g, b, a] = info->components;
  const ViewDescription description{abi::ImageShape(info->viewType),
                                    info->format,
                                    rangeOf(info->subresourceRange),
                                    {abi::Swizzle(r), abi::Swizzle(g), abi::Swizzle(b), abi::Swizzle(a)}};
  return createView(view, describeImage(info->image->layout, info->image->address, description));
}

void vkDestroyImageView(VkDevice, VkImageView view, const VkAllocationCallbacks*) { delete view; }

VkResult vkCreateBufferView(VkDevice, const VkBufferViewCreateInfo* info, const VkAllocationCallbacks*,
                            VkBufferView* view) {
  const MemoryRange range = info->buffer->range(info->offset, info->range);
  return createView(view, describeTexelBuffer(info->format, range.address, range.size));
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
               }));
}

void vkDestroySampler(VkDevice, VkSampler sampler, const VkAllocationCallbacks*) { delete sampler; }

}  // namespace rl::vulkan
