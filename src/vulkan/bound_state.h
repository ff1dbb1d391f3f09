// What a command buffer has bound so far.
#pragma once

#include <array>
#include <vector>

#include "abi/descriptors.h"
#include "vulkan/descriptor_table.h"
#include "vulkan/properties.h"

namespace rl::vulkan {

class DescriptorSet;

// Holds no pointer to the set's object, which may be freed while it is bound but unused.
struct BoundSet {
  std::shared_ptr<DescriptorTable> table;
  std::vector<abi::BufferDescriptor> dynamicBuffers;
  std::shared_ptr<const DescriptorSet> pushed;  // if the descriptors were pushed
};

using BoundSets = std::array<BoundSet, kMaxBoundSets>;
using PushConstants = std::array<uint32_t, kMaxPushConstantsSize / sizeof(uint32_t)>;

struct BindPoint {
  VkPipeline pipeline = VK_NULL_HANDLE;
  BoundSets sets;
  PushConstants pushConstants{};
};

struct ActiveQuery {
  VkQueryPool pool = VK_NULL_HANDLE;
  uint32_t index = 0;
};

struct BoundState {
  BindPoint& at(VkPipelineBindPoint point) {
    return point == VK_PIPELINE_BIND_POINT_COMPUTE ? compute : rayTracing;
  }

  BindPoint compute;
  BindPoint rayTracing;
  uint32_t stackSize = 0;
  ActiveQuery statistics;
};

}  // namespace rl::vulkan
