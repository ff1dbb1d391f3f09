// Each push makes a set of its own, as launches that are already recorded keep the earlier one.
#include "vulkan/command_buffer.h"
#include "vulkan/descriptor_set.h"
#include "vulkan/errors.h"
#include "vulkan/pipeline_layout.h"

namespace rl::vulkan {
namespace {

// A push leaves the descriptors of earlier pushes in place.
void inherit(DescriptorSet& set, const DescriptorSet& earlier) {
  for (const auto& [number, binding] : earlier.layout().bindings)
    set.copy(earlier, {.srcBinding = number, .dstBinding = number, .descriptorCount = binding.count});
}

void push(CommandBuffer& commands, VkPipelineBindPoint point, const PipelineLayout& layout, uint32_t index,
          const std::function<void(DescriptorSet&)>& write) {
  if (index >= kMaxBoundSets || !layout.set(index))
    return commands.fail(
        report(invalidInput("descriptors are pushed to set ", index, ", which the layout lacks")));
  BoundSet& bound = commands.state().at(point).sets[index];
  auto set = std::make_shared<DescriptorSet>(layout.set(index));
  if (bound.pushed) inherit(*set, *bound.pushed);
  write(*set);
  bound = {.table = set->table(), .pushed = set};
}

}  // namespace

void vkCmdPushDescriptorSetKHR(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout,
                               uint32_t index, uint32_t count, const VkWriteDescriptorSet* writes) {
  push(*commands, point, *layout->layout, index, [&](DescriptorSet& set) {
    for (const VkWriteDescriptorSet& write : std::span(writes, count)) set.write(write);
  });
}

void vkCmdPushDescriptorSetWithTemplateKHR(VkCommandBuffer commands, VkDescriptorUpdateTemplate handle,
                                           VkPipelineLayout layout, uint32_t index, const void* source) {
  push(*commands, handle->bindPoint, *layout->layout, index,
       [&](DescriptorSet& set) { set.write(handle, source); });
}

}  // namespace rl::vulkan
