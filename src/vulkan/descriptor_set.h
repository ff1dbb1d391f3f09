#pragma once

#include "vulkan/bound_state.h"
#include "vulkan/descriptor_table.h"
#include "vulkan/set_layout.h"

namespace rl::vulkan {

class DescriptorSet {
 public:
  explicit DescriptorSet(std::shared_ptr<const SetLayout> layout);

  const SetLayout& layout() const { return *layout_; }
  const std::shared_ptr<DescriptorTable>& table() const { return table_; }

  void write(const VkWriteDescriptorSet& info);
  void write(VkDescriptorUpdateTemplate handle, const void* source);
  // Ignores the sets that `copy` names.
  void copy(const DescriptorSet& source, const VkCopyDescriptorSet& copy);

  // Takes one offset for each dynamic buffer from the front of `offsets`, in binding order.
  std::vector<DynamicBuffer> resolveDynamicBuffers(std::span<const uint32_t>& offsets) const;

 private:
  // The entry's offset and stride find the application's structures or handles in `source`.
  void write(const VkDescriptorUpdateTemplateEntry& entry, const void* source);

  std::shared_ptr<const SetLayout> layout_;
  std::shared_ptr<DescriptorTable> table_;
};

}  // namespace rl::vulkan

RL_DEFINE_HANDLE(VkDescriptorSet, DescriptorSet);

struct VkDescriptorUpdateTemplate_T {
  std::vector<VkDescriptorUpdateTemplateEntry> entries;
  VkPipelineBindPoint bindPoint;  // of push descriptors
};
