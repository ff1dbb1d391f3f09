// The extensible forms of the copy commands. No extension that the driver offers adds anything to them.
#include "vulkan/object.h"

namespace rl::vulkan {
namespace {

VkBufferImageCopy plain(const VkBufferImageCopy2& copy) {
  return {copy.bufferOffset,     copy.bufferRowLength, copy.bufferImageHeight,
          copy.imageSubresource, copy.imageOffset,     copy.imageExtent};
}

}  // namespace

void vkCmdCopyBuffer2(VkCommandBuffer commands, const VkCopyBufferInfo2* info) {
  for (const VkBufferCopy2& region : std::span(info->pRegions, info->regionCount)) {
    const VkBufferCopy copy{region.srcOffset, region.dstOffset, region.size};
    vkCmdCopyBuffer(commands, info->srcBuffer, info->dstBuffer, 1, &copy);
  }
}

void vkCmdCopyImage2(VkCommandBuffer commands, const VkCopyImageInfo2* info) {
  for (const VkImageCopy2& region : std::span(info->pRegions, info->regionCount)) {
    const VkImageCopy copy{region.srcSubresource, region.srcOffset, region.dstSubresource, region.dstOffset,
                           region.extent};
    vkCmdCopyImage(commands, info->srcImage, info->srcImageLayout, info->dstImage, info->dstImageLayout, 1,
                   &copy);
  }
}

void vkCmdCopyBufferToImage2(VkCommandBuffer commands, const VkCopyBufferToImageInfo2* info) {
  for (const VkBufferImageCopy2& region : std::span(info->pRegions, info->regionCount)) {
    const VkBufferImageCopy copy = plain(region);
    vkCmdCopyBufferToImage(commands, info->srcBuffer, info->dstImage, info->dstImageLayout, 1, &copy);
  }
}

void vkCmdCopyImageToBuffer2(VkCommandBuffer commands, const VkCopyImageToBufferInfo2* info) {
  for (const VkBufferImageCopy2& region : std::span(info->pRegions, info->regionCount)) {
    const VkBufferImageCopy copy = plain(region);
    vkCmdCopyImageToBuffer(commands, info->srcImage, info->srcImageLayout, info->dstBuffer, 1, &copy);
  }
}

void vkCmdBlitImage2(VkCommandBuffer commands, const VkBlitImageInfo2* info) {
  for (const VkImageBlit2& region : std::span(info->pRegions, info->regionCount)) {
    const VkImageBlit blit{region.srcSubresource,
                           {region.srcOffsets[0], region.srcOffsets[1]},
                           region.dstSubresource,
                           {region.dstOffsets[0], region.dstOffsets[1]}};
    vkCmdBlitImage(commands, info->srcImage, info->srcImageLayout, info->dstImage, info->dstImageLayout, 1,
                   &blit, info->filter);
  }
}

void vkCmdResolveImage2(VkCommandBuffer commands, const VkResolveImageInfo2* info) {
  for (const VkImageResolve2& region : std::span(info->pRegions, info->regionCount)) {
    const VkImageResolve resolve{region.srcSubresource, region.srcOffset, region.dstSubresource,
                                 region.dstOffset, region.extent};
    vkCmdResolveImage(commands, info->srcImage, info->srcImageLayout, info->dstImage, info->dstImageLayout, 1,
                      &resolve);
  }
}

}  // namespace rl::vulkan
