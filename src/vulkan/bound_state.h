// What a command buffer has bound so far.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "abi/descriptors.h"
#include "device/drawing.h"
#include "vulkan/descriptor_table.h"
#include "vulkan/drawing/render_pass.h"
#include "vulkan/properties.h"

namespace rl::vulkan {

class DescriptorSet;

struct DynamicBuffer {
  abi::BufferDescriptor descriptor;
  DescriptorTable::Subject subject;
};

// Holds no pointer to the set's object, which may be freed while it is bound but unused.
struct BoundSet {
  std::shared_ptr<DescriptorTable> table;
  std::vector<DynamicBuffer> dynamicBuffers;
  std::shared_ptr<const DescriptorSet> pushed;  // if the descriptors were pushed
};

using BoundSets = std::array<BoundSet, kMaxBoundSets>;
using PushConstants = std::array<uint32_t, kMaxPushConstantsSize / sizeof(uint32_t)>;

struct BindPoint {
  VkPipeline pipeline = VK_NULL_HANDLE;
  BoundSets sets;
  PushConstants pushConstants{};
};

struct IndexBuffer {
  MemoryRange range;
  uint32_t indexSize = sizeof(uint32_t);
};

struct BoundState {
  BindPoint& at(VkPipelineBindPoint point) {
    if (point == VK_PIPELINE_BIND_POINT_GRAPHICS) return graphics;
    return point == VK_PIPELINE_BIND_POINT_COMPUTE ? compute : rayTracing;
  }

  draw::State& changeDrawing() {
    lastDraw = nullptr;
    return drawing;
  }

  BindPoint compute;
  BindPoint rayTracing;
  uint32_t stackSize = 0;

  BindPoint graphics;
  draw::State drawing;                    // vertex buffers and dynamic state
  const draw::State* lastDraw = nullptr;  // its whole state, while the next draw can share that
  IndexBuffer indices;
  // In checking mode.
  std::array<Lifetime::Watch, draw::kMaxVertexBindings> vertexLifetimes;
  Lifetime::Watch indexLifetime;

  RenderPassInstance renderPass;
  std::vector<std::function<Status()>> resolves;     // for the end of rendering
  std::vector<Lifetime::Watch> attachmentLifetimes;  // in checking mode
};

}  // namespace rl::vulkan
