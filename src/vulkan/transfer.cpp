// Commands that copy, fill, clear, blit and resolve.
#include <bit>

#include "vulkan/command_buffer.h"
#include "vulkan/image.h"
#include "vulkan/memory.h"

namespace rl::vulkan {
namespace {

ImageRegion regionOf(const VkImageSubresourceLayers& layers, VkOffset3D offset, VkExtent3D extent) {
  return {layers.mipLevel,
          layers.baseArrayLayer,
          layers.layerCount,
          {offset.x, offset.y, offset.z},
          extentOf(extent)};
}

ImageRegion regionOf(const VkBufferImageCopy& copy) {
  return regionOf(copy.imageSubresource, copy.imageOffset, copy.imageExtent);
}

BufferPitch pitchOf(const VkBufferImageCopy& copy) { return {copy.bufferRowLength, copy.bufferImageHeight}; }

// Between a volume and an array, Vulkan's one extent has a depth that only the volume has.
ImageRegion flattenedUnlessVolume(const DeviceImage& image, ImageRegion region) {
  if (image.layout.extent[2] == 1) region.extent[2] = 1;
  return region;
}

// A copy's one extent counts the source's texels, and one block goes to one block.
VkExtent3D extentInTarget(VkExtent3D extent, const ImageLayout& source, const ImageLayout& target) {
  auto converted = [&](uint32_t texels) { return uint32_t(source.blocksIn(texels) * target.blockSide); };
  return {converted(extent.width), converted(extent.height), extent.depth};
}

BlitRegion regionOf(const VkImageSubresourceLayers& layers, const VkOffset3D (&corners)[2]) {
  return {layers.mipLevel, layers.baseArrayLayer, layers.layerCount,
          std::bit_cast<std::array<ImageOffset, 2>>(corners)};
}

// Those of `aspects` that the image has, one by one.
std::vector<VkImageAspectFlags> eachAspect(VkImage image, VkImageAspectFlags aspects) {
  std::vector<VkImageAspectFlags> result;
  for (const auto& [aspect, plane] : image->planes)
    if (aspect & aspects) result.push_back(aspect);
  return result;
}

// `source` and `target` are buffers or images.
void recordTransfer(VkCommandBuffer commands, const auto* source, const auto* target, auto command) {
  commands->record(std::move(command));
  commands->guardLast(source->lifetime.watch(), Role::Source);
  commands->guardLast(target->lifetime.watch(), Role::Target);
}

void recordWrite(VkCommandBuffer commands, const auto* target, auto command) {
  commands->record(std::move(command));
  commands->guardLast(target->lifetime.watch(), Role::Target);
}

void recordClears(VkCommandBuffer commands, VkImage image, std::span<const VkImageSubresourceRange> ranges,
                  const std::array<uint32_t, 4>& value, uint32_t stencil) {
  for (const VkImageSubresourceRange& range : ranges)
    for (VkImageAspectFlags aspect : eachAspect(image, range.aspectMask))
      recordWrite(commands, image, [=] {
        return clearImage(commands->transfers(), image->plane(aspect), rangeOf(range),
                          aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? std::array<uint32_t, 4>{stencil} : value);
      });
}

}  // namespace

void vkCmdCopyBuffer(VkCommandBuffer commands, VkBuffer source, VkBuffer target, uint32_t count,
                     const VkBufferCopy* copies) {
  for (const VkBufferCopy& copy : std::span(copies, count))
    recordTransfer(commands, source, target, [=]() -> Status {
      const uint64_t from = RL_TRY(source->locate(copy.srcOffset, copy.size));
      return commands->transfers().copy(RL_TRY(target->locate(copy.dstOffset, copy.size)), from, copy.size);
    });
}

void vkCmdUpdateBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                       const void* data) {
  const std::span bytes = commands->keep(std::span(static_cast<const std::byte*>(data), size));
  recordWrite(commands, buffer, [=]() -> Status {
    return commands->transfers().upload(RL_TRY(buffer->locate(offset, size)), bytes);
  });
}

void vkCmdFillBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                     uint32_t word) {
  recordWrite(commands, buffer, [=, range = buffer->range(offset, size)] {
    return commands->transfers().fill(range.address, word, range.size / sizeof word);
  });
}

void vkCmdCopyBufferToImage(VkCommandBuffer commands, VkBuffer buffer, VkImage image, VkImageLayout,
                            uint32_t count, const VkBufferImageCopy* copies) {
  for (const VkBufferImageCopy& copy : std::span(copies, count))
    recordTransfer(commands, buffer, image, [=] {
      return copyBufferToImage(commands->transfers(), buffer->range(copy.bufferOffset), pitchOf(copy),
                               image->plane(copy.imageSubresource.aspectMask), regionOf(copy));
    });
}

void vkCmdCopyImageToBuffer(VkCommandBuffer commands, VkImage image, VkImageLayout, VkBuffer buffer,
                            uint32_t count, const VkBufferImageCopy* copies) {
  for (const VkBufferImageCopy& copy : std::span(copies, count))
    recordTransfer(commands, image, buffer, [=] {
      return copyImageToBuffer(commands->transfers(), image->plane(copy.imageSubresource.aspectMask),
                               regionOf(copy), buffer->range(copy.bufferOffset), pitchOf(copy));
    });
}

void vkCmdCopyImage(VkCommandBuffer commands, VkImage source, VkImageLayout, VkImage target, VkImageLayout,
                    uint32_t count, const VkImageCopy* copies) {
  for (const VkImageCopy& copy : std::span(copies, count))
    for (VkImageAspectFlags aspect : eachAspect(source, copy.srcSubresource.aspectMask))
      recordTransfer(commands, source, target, [=] {
        const DeviceImage from = source->plane(aspect), to = target->plane(aspect);
        const VkExtent3D extent = extentInTarget(copy.extent, from.layout, to.layout);
        return copyImage(
            commands->transfers(), from,
            flattenedUnlessVolume(from, regionOf(copy.srcSubresource, copy.srcOffset, copy.extent)), to,
            flattenedUnlessVolume(to, regionOf(copy.dstSubresource, copy.dstOffset, extent)));
      });
}

void vkCmdBlitImage(VkCommandBuffer commands, VkImage source, VkImageLayout, VkImage target, VkImageLayout,
                    uint32_t count, const VkImageBlit* blits, VkFilter filter) {
  for (const VkImageBlit& blit : std::span(blits, count))
    for (VkImageAspectFlags aspect : eachAspect(source, blit.srcSubresource.aspectMask))
      recordTransfer(commands, source, target, [=] {
        return blitImage(commands->backEnd(), source->plane(aspect),
                         regionOf(blit.srcSubresource, blit.srcOffsets), target->plane(aspect),
                         regionOf(blit.dstSubresource, blit.dstOffsets), Filter(filter));
      });
}

void vkCmdResolveImage(VkCommandBuffer commands, VkImage source, VkImageLayout, VkImage target, VkImageLayout,
                       uint32_t count, const VkImageResolve* resolves) {
  for (const VkImageResolve& resolve : std::span(resolves, count))
    recordTransfer(commands, source, target, [=] {
      return resolveImage(commands->backEnd(), source->plane(VK_IMAGE_ASPECT_COLOR_BIT),
                          regionOf(resolve.srcSubresource, resolve.srcOffset, resolve.extent),
                          target->plane(VK_IMAGE_ASPECT_COLOR_BIT),
                          regionOf(resolve.dstSubresource, resolve.dstOffset, resolve.extent),
                          ResolveMode::Average);
    });
}

void vkCmdClearColorImage(VkCommandBuffer commands, VkImage image, VkImageLayout,
                          const VkClearColorValue* color, uint32_t count,
                          const VkImageSubresourceRange* ranges) {
  recordClears(commands, image, {ranges, count}, std::bit_cast<std::array<uint32_t, 4>>(*color), 0);
}

void vkCmdClearDepthStencilImage(VkCommandBuffer commands, VkImage image, VkImageLayout,
                                 const VkClearDepthStencilValue* value, uint32_t count,
                                 const VkImageSubresourceRange* ranges) {
  recordClears(commands, image, {ranges, count}, {std::bit_cast<uint32_t>(value->depth)}, value->stencil);
}

}  // namespace rl::vulkan
