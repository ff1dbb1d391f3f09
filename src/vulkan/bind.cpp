// Commands that bind what dispatches, ray launches and draws all use.
#include <cstring>

#include "vulkan/command_buffer.h"
#include "vulkan/descriptor_set.h"
#include "vulkan/errors.h"

namespace rl::vulkan {

void vkCmdBindPipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
  commands->state().at(point).pipeline = pipeline;
  commands->state().lastDraw = nullptr;
}

void vkCmdBindDescriptorSets(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout,
                             uint32_t first, uint32_t count, const VkDescriptorSet* sets,
                             uint32_t offsetCount, const uint32_t* dynamicOffsets) {
  std::span offsets(dynamicOffsets, offsetCount);
  for (VkDescriptorSet set : std::span(sets, count)) {
    BoundSet& bound = commands->state().at(point).sets.at(first++);
    bound = {};
    if (set) bound = {set->table(), set->resolveDynamicBuffers(offsets)};
  }
}

void vkCmdPushConstants(VkCommandBuffer commands, VkPipelineLayout, VkShaderStageFlags stages,
                        uint32_t offset, uint32_t size, const void* values) {
  if (uint64_t{offset} + size > kMaxPushConstantsSize)
    return commands->fail(report(invalidInput("push constants end past byte ", kMaxPushConstantsSize)));
  auto push = [&](BindPoint& point) {
    std::memcpy(&point.pushConstants[offset / sizeof(uint32_t)], values, size);
  };
  if (stages & VK_SHADER_STAGE_COMPUTE_BIT) push(commands->state().compute);
  if (stages & VK_SHADER_STAGE_ALL_GRAPHICS) push(commands->state().graphics);
  if (stages & ~(VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_ALL_GRAPHICS))
    push(commands->state().rayTracing);
}

}  // namespace rl::vulkan
