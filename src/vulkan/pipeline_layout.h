#pragma once

#include <array>
#include <vector>

#include "ir/root_signature.h"
#include "vulkan/bound_state.h"
#include "vulkan/descriptor_table.h"
#include "vulkan/features.h"
#include "vulkan/set_layout.h"

namespace rl::vulkan {

// The root words of every pipeline. Their places are fixed, so that shaders compiled for one layout work with
// any compatible one.
struct RootWords {
  PushConstants pushConstants;
  std::array<VkDeviceAddress, kMaxBoundSets> setTables;
  VkDeviceAddress dynamicTable;
};

using RootWordArray = std::array<uint32_t, sizeof(RootWords) / sizeof(uint32_t)>;

// What a launch's root words are made from. A table that the layout has no use for is null.
struct RootArguments {
  PushConstants pushConstants;
  std::array<std::shared_ptr<DescriptorTable>, kMaxBoundSets> setTables;
  std::shared_ptr<DescriptorTable> dynamicTable;

  Result<RootWordArray> publish(Device& device) const;
};

class PipelineLayout {
 public:
  // A null entry is a set with no bindings.
  PipelineLayout(std::span<const VkDescriptorSetLayout> sets, Robustness robustness);

  const RootSignature& signature() const { return signature_; }
  // Null if the layout has no such set.
  const std::shared_ptr<const SetLayout>& set(uint32_t index) const { return sets_.at(index); }

  // Null descriptors stand in for a set that is not bound, or is smaller than shaders expect.
  RootArguments argumentsFor(const BindPoint& point) const;

 private:
  struct SetShape {
    uint32_t size = 0;
    uint32_t dynamicBuffers = 0;
  };

  std::shared_ptr<DescriptorTable> dynamicTable(const BoundSets& bound) const;

  RootSignature signature_;
  std::array<std::shared_ptr<const SetLayout>, kMaxBoundSets> sets_;
  std::array<SetShape, kMaxBoundSets> shapes_;
  std::shared_ptr<DescriptorTable> nullTable_;
};

}  // namespace rl::vulkan

// Pipelines outlive the handle of their layout.
struct VkPipelineLayout_T {
  std::shared_ptr<const rl::vulkan::PipelineLayout> layout;
};
