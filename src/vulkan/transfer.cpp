// Commands that copy, fill and clear.
#include <bit>

#include "vulkan/command_buffer.h"
#include "vulkan/image.h"
#include "vulkan/memory.h"

namespace rl::vulkan {
namespace {

// The address of `size` bytes of the buffer.
Result<uint64_t> locate(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size) {
  const MemoryRange range = buffer->range(offset);
  if (size > range.size) return invalidInput("a copy of ", size, " bytes leaves its buffer");
  return range.address;
}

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

}  // namespace

void vkCmdCopyBuffer(VkCommandBuffer commands, VkBuffer source, VkBuffer target, uint32_t count,
                     const VkBufferCopy* copies) {
  for (const VkBufferCopy& copy : std::span(copies, count))
    commands->record([=]() -> Status {
      const uint64_t from = RL_TRY(locate(source, copy.srcOffset, copy.size));
      return commands->transfers().copy(RL_TRY(locate(target, copy.dstOffset, copy.size)), from, copy.size);
    });
}

void vkCmdUpdateBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                       const void* data) {
  const std::span bytes = commands->keep(std::span(static_cast<const std::byte*>(data), size));
  commands->record(
      [=]() -> Status { return commands->transfers().upload(RL_TRY(locate(buffer, offset, size)), bytes); });
}

void vkCmdFillBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                     uint32_t word) {
  commands->record([=, range = buffer->range(offset, size)] {
    return commands->transfers().fill(range.address, word, range.size / sizeof word);
  });
}

void vkCmdCopyBufferToImage(VkCommandBuffer commands, VkBuffer buffer, VkImage image, VkImageLayout,
                            uint32_t count, const VkBufferImageCopy* copies) {
  for (const VkBufferImageCopy& copy : std::span(copies, count))
    commands->record([=] {
      return copyBufferToImage(commands->transfers(), buffer->address + copy.bufferOffset, pitchOf(copy),
                               *image, regionOf(copy));
    });
}

void vkCmdCopyImageToBuffer(VkCommandBuffer commands, VkImage image, VkImageLayout, VkBuffer buffer,
                            uint32_t count, const VkBufferImageCopy* copies) {
  for (const VkBufferImageCopy& copy : std::span(copies, count))
    commands->record([=] {
      return copyImageToBuffer(commands->transfers(), *image, regionOf(copy),
                               buffer->address + copy.bufferOffset, pitchOf(copy));
    });
}

void vkCmdCopyImage(VkCommandBuffer commands, VkImage source, VkImageLayout, VkImage target, VkImageLayout,
                    uint32_t count, const VkImageCopy* copies) {
  for (const VkImageCopy& copy : std::span(copies, count)) {
    const auto from =
        flattenedUnlessVolume(*source, regionOf(copy.srcSubresource, copy.srcOffset, copy.extent));
    const auto to =
        flattenedUnlessVolume(*target, regionOf(copy.dstSubresource, copy.dstOffset, copy.extent));
    commands->record([=] { return copyImage(commands->transfers(), *source, from, *target, to); });
  }
}

void vkCmdClearColorImage(VkCommandBuffer commands, VkImage image, VkImageLayout,
                          const VkClearColorValue* color, uint32_t count,
                          const VkImageSubresourceRange* ranges) {
  const auto bits = std::bit_cast<std::array<uint32_t, 4>>(*color);
  for (const VkImageSubresourceRange& range : std::span(ranges, count))
    commands->record([=] { return clearImage(commands->transfers(), *image, rangeOf(range), bits); });
}

}  // namespace rl::vulkan
