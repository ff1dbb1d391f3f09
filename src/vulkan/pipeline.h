#pragma once

#include <vector>

#include "device/device.h"
#include "vulkan/pipeline_layout.h"

// Needs none of the modules, layouts and libraries that it was made from.
struct VkPipeline_T {
  std::shared_ptr<const rl::vulkan::PipelineLayout> layout;
  std::vector<rl::ShaderGroup> groups;
  std::unique_ptr<rl::Pipeline> linked;  // null for a library
  uint32_t maxRecursionDepth = 0;
  bool hasDynamicStackSize = false;
};
