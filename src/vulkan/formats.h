#pragma once

#include <optional>
#include <vector>

#include "abi/multisample.h"
#include "bvh/input.h"
#include "vulkan/object.h"

namespace rl::vulkan {

constexpr VkSampleCountFlags sampleCountsFor(VkImageUsageFlags usage) {
  return VK_SAMPLE_COUNT_1_BIT | (usage & VK_IMAGE_USAGE_STORAGE_BIT ? 0 : abi::kSampleCount);
}

struct Plane {
  VkImageAspectFlagBits aspect;
  VkFormat format;
};

// Two for depth with stencil, and otherwise the format itself, even if it is unknown.
std::vector<Plane> planesOf(VkFormat format);

// How draws fetch a vertex attribute: a format for each location that it takes. None if they cannot.
std::vector<VkFormat> attributePartsOf(VkFormat format);

// Nothing if builds cannot read vertices of that format.
std::optional<bvh::VertexFormat> vertexFormatOf(VkFormat format);

}  // namespace rl::vulkan
