#pragma once

#include <optional>
#include <vector>

#include "bvh/input.h"
#include "vulkan/object.h"

namespace rl::vulkan {

struct Plane {
  VkImageAspectFlagBits aspect;
  VkFormat format;
};

// Two for depth with stencil, and otherwise the format itself, even if it is unknown.
std::vector<Plane> planesOf(VkFormat format);

// Nothing if builds cannot read vertices of that format.
std::optional<bvh::VertexFormat> vertexFormatOf(VkFormat format);

}  // namespace rl::vulkan
