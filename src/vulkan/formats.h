#pragma once

#include <optional>

#include "bvh/input.h"
#include "vulkan/object.h"

namespace rl::vulkan {

// Nothing if builds cannot read vertices of that format.
std::optional<bvh::VertexFormat> vertexFormatOf(VkFormat format);

}  // namespace rl::vulkan
