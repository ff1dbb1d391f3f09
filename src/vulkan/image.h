// Images, and the objects that are no more than a descriptor.
#pragma once

#include "runtime/images.h"
#include "vulkan/mapping.h"
#include "vulkan/object.h"

struct VkImage_T : rl::DeviceImage {
  std::unique_ptr<rl::vulkan::Mapping> sparse;
};
struct VkImageView_T : rl::abi::ImageDescriptor {};
struct VkBufferView_T : rl::abi::ImageDescriptor {};
struct VkSampler_T : rl::abi::SamplerDescriptor {};

namespace rl::vulkan {

inline ImageRange rangeOf(const VkImageSubresourceRange& range) {
  return {range.baseMipLevel, range.levelCount, range.baseArrayLayer, range.layerCount};
}

inline ImageExtent extentOf(VkExtent3D extent) { return {extent.width, extent.height, extent.depth}; }

}  // namespace rl::vulkan
