#include "vulkan/command_buffer.h"

#include "vulkan/device.h"
#include "vulkan/pool.h"

struct VkCommandPool_T : rl::vulkan::Pool<VkCommandBuffer_T> {
  using Pool::Pool;
};

namespace rl::vulkan {

Device& CommandBuffer::backEnd() const { return device_.backEnd(); }

void CommandBuffer::reset() {
  commands_.clear();
  labels_.clear();
  arena_.release();
  state_ = {};
  result_ = VK_SUCCESS;
}

void CommandBuffer::guardLast(const Lifetime::Watch& object, Role role) {
  if (!object) return;
  commands_.back() = [=, this, command = std::move(commands_.back())](Execution& execution) {
    return checkIsLive(device_, object, role) ? command(execution) : Status();
  };
}

// There is none to end if it began in an earlier command buffer.
void CommandBuffer::endLabel() {
  const auto open = std::ranges::find(labels_.rbegin(), labels_.rend(), SIZE_MAX, &Label::end);
  if (open != labels_.rend()) open->end = commands_.size();
}

Error CommandBuffer::named(Error error, VkPipeline pipeline) const {
  const ShortageScope neverWaits(nullptr);  // destroying any object takes the lock of the annotations
  const std::string name = device_.annotations().nameOf(pipeline);
  if (!name.empty()) error.message.insert(0, name + ": ");
  return error;
}

Error CommandBuffer::labelled(Error error, size_t command) const {
  std::string path;
  for (const Label& label : labels_)
    if (label.begin <= command && command < label.end) path += label.name + ": ";
  error.message.insert(0, path);
  return error;
}

Status CommandBuffer::execute() const {
  Execution execution(backEnd());
  return execute(execution);
}

Status CommandBuffer::execute(Execution& execution) const {
  for (size_t i = 0; i < commands_.size() && !device_.monitor().isLost(); ++i)
    if (Status status = commands_[i](execution); !status) return labelled(status.error(), i);
  return {};
}

VkResult vkCreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo*, const VkAllocationCallbacks*,
                             VkCommandPool* pool) {
  return create(pool, device->annotations());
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
    commands->record([secondary](Execution& execution) { return secondary->execute(execution); });
}

void vkCmdBeginDebugUtilsLabelEXT(VkCommandBuffer commands, const VkDebugUtilsLabelEXT* label) {
  commands->beginLabel(label->pLabelName);
}

void vkCmdEndDebugUtilsLabelEXT(VkCommandBuffer commands) { commands->endLabel(); }

// These labels are for tools.
void vkCmdInsertDebugUtilsLabelEXT(VkCommandBuffer, const VkDebugUtilsLabelEXT*) {}
void vkQueueBeginDebugUtilsLabelEXT(VkQueue, const VkDebugUtilsLabelEXT*) {}
void vkQueueEndDebugUtilsLabelEXT(VkQueue) {}
void vkQueueInsertDebugUtilsLabelEXT(VkQueue, const VkDebugUtilsLabelEXT*) {}

}  // namespace rl::vulkan
