// The fixed-function state of graphics pipelines, and the commands that change it.
#pragma once

#include <vector>

#include "device/drawing.h"
#include "vulkan/object.h"

namespace rl::vulkan {

struct GraphicsState {
  // Reads none of the pointers that Vulkan says are ignored.
  static Result<GraphicsState> make(const VkGraphicsPipelineCreateInfo& info);

  bool isDynamic(VkDynamicState part) const { return std::ranges::count(dynamic, part) > 0; }
  bool mayRasterise() const {
    return !fixed.rasterisation.discard || isDynamic(VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
  }
  // Takes the vertex buffers and the dynamic parts from what a command buffer has set.
  draw::State with(const draw::State& set) const;

  draw::State fixed;
  std::vector<VkDynamicState> dynamic;
};

// Refuses those that need a geometry or tessellation shader.
Result<draw::Topology> topologyOf(VkPrimitiveTopology topology);

inline draw::Viewport viewportOf(const VkViewport& from) {
  return {from.x, from.y, from.width, from.height, from.minDepth, from.maxDepth};
}

inline draw::Rect rectOf(const VkRect2D& from) {
  return {from.offset.x, from.offset.y, from.extent.width, from.extent.height};
}

}  // namespace rl::vulkan
