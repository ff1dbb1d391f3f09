#pragma once

#include <vector>

#include "runtime/shaders.h"
#include "vulkan/drawing/graphics_state.h"
#include "vulkan/pipeline_layout.h"

namespace rl::vulkan {

struct ShaderStage {
  std::shared_ptr<const std::vector<uint32_t>> spirv;  // what `source` points to
  ShaderSource source;
};

struct GraphicsPipeline {
  GraphicsState state;
  std::shared_ptr<const CompiledShader> vertex;
  std::shared_ptr<const CompiledShader> fragment;  // may be null
};

}  // namespace rl::vulkan

// Needs none of the modules, layouts and libraries that it was made from.
struct VkPipeline_T {
  std::shared_ptr<const rl::vulkan::PipelineLayout> layout;
  std::vector<rl::ShaderGroup> groups;
  std::unique_ptr<rl::Pipeline> linked;  // null for a library, and for drawing
  std::unique_ptr<rl::vulkan::GraphicsPipeline> graphics;
  std::vector<rl::vulkan::ShaderStage> stages;  // of a library: whoever links it may put them in new groups
  uint32_t maxRecursionDepth = 0;
  uint32_t skipFlags = 0;
  bool hasDynamicStackSize = false;
  std::vector<std::optional<rl::ShaderIdentifier>> replayedHandles;  // for each group
  uint32_t workgroupInvocations = 0;                                 // of a compute shader
  rl::vulkan::Lifetime lifetime;
};
