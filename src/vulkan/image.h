// Images, and the objects that are little more than a descriptor.
#pragma once

#include <vector>

#include "runtime/images.h"
#include "vulkan/lifetime.h"
#include "vulkan/mapping.h"
#include "vulkan/object.h"

// A format with depth and stencil has a plane for each, one after the other. Any other has one plane.
struct VkImage_T {
  // The first plane if it has one of the aspects, or else the last.
  rl::DeviceImage plane(VkImageAspectFlags aspects) const;

  uint64_t address = 0;
  uint64_t size = 0;
  // Their addresses count from the image's start.
  std::vector<std::pair<VkImageAspectFlags, rl::DeviceImage>> planes;
  std::unique_ptr<rl::vulkan::Mapping> sparse;
  rl::vulkan::Lifetime lifetime;
};
struct VkImageView_T : rl::abi::ImageDescriptor {
  VkImage image;
  VkFormat format;
  VkImageSubresourceRange range;  // as it was given, so a count may stand for all that remain
  rl::vulkan::Lifetime lifetime;
};
struct VkBufferView_T : rl::abi::ImageDescriptor {
  rl::vulkan::Lifetime lifetime;
};
struct VkSampler_T : rl::abi::SamplerDescriptor {};

namespace rl::vulkan {

// Fills in the planes and the size.
Status layOutPlanes(const VkImageCreateInfo& info, VkImage_T& image);

inline ImageRange rangeOf(const VkImageSubresourceRange& range) {
  return {range.baseMipLevel, range.levelCount, range.baseArrayLayer, range.layerCount};
}

inline ImageExtent extentOf(VkExtent3D extent) { return {extent.width, extent.height, extent.depth}; }

}  // namespace rl::vulkan
