#include "vulkan/command_buffer.h"

#include "vulkan/device.h"
#include "vulkan/pool.h"

struct VkCommandPool_T : rl::vulkan::Pool<VkCommandBuffer_T> {};

namespace rl::vulkan {

Device& CommandBuffer::backEnd() const { return device_.backEnd(); }

void CommandBuffer::reset() {
  commands_.clear();
  arena_.release();
  state_ = {};
  result_ = VK_SUCCESS;
}

Status CommandBuffer::execute() const {
  for (const auto& command : commands_) {
    if (device_.monitor().isLost()) break;
    RL_TRY(command());
  }
  return {};
}

VkResult vkCreateCommandPool(VkDevice, const VkCommandPoolCreateInfo*, const VkAllocationCallbacks*,
                             VkCommandPool* pool) {
  return create(pool);
}

void vkDestroyCommandPool(VkDevice, VkCommandPool pool, const VkAllocationCallbacks*) { delete pool; }

VkResult vkResetCommandPool(VkDevice, VkCommandPool pool, VkCommandPoolResetFlags) {
  pool->forEach([](CommandBuffer& commands) { commands.reset(); });
  return VK_SUCCESS;
}

void vkTrimCommandPool(VkDevice, VkCommandPool, VkCommandPoolTrimFlags) {}

VkResult vkAllocateCommandBuffers(VkDevice device, const VkCommandBufferAllocateInfo* info,
                                  VkCommandBuffer* buffers) {
  info->commandPool->allocate({buffers, info->commandBufferCount},
                              [&](size_t) { return std::make_unique<VkCommandBuffer_T>(*device); });
  return VK_SUCCESS;
}

void vkFreeCommandBuffers(VkDevice, VkCommandPool pool, uint32_t count, const VkCommandBuffer* buffers) {
  pool->free({buffers, count});
}

VkResult vkResetCommandBuffer(VkCommandBuffer commands, VkCommandBufferResetFlags) {
  commands->reset();
  return VK_SUCCESS;
}

VkResult vkBeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo*) {
  return vkResetCommandBuffer(commands, 0);
}

VkResult vkEndCommandBuffer(VkCommandBuffer commands) { return commands->result(); }

void vkCmdExecuteCommands(VkCommandBuffer commands, uint32_t count, const VkCommandBuffer* secondaries) {
  for (VkCommandBuffer secondary : std::span(secondaries, count))
    commands->record([secondary] { return secondary->execute(); });
}

}  // namespace rl::vulkan
