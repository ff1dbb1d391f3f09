#include "vulkan/sync.h"

#include "vulkan/command_buffer.h"
#include "vulkan/device.h"

namespace rl::vulkan {
namespace {

// The program may be polling for any value, so it hears of a paused queue whatever it reads.
template <class Read>
VkResult poll(VkDevice device, Read read) {
  auto readInVain = [&] {
    read();
    return false;
  };
  const VkResult result = device->monitor().waitOnHost(readInVain, 0);
  return result == VK_TIMEOUT ? VK_SUCCESS : result;
}

template <class IsReady>
VkResult waitForSeveral(VkDevice device, uint32_t count, bool needsAll, uint64_t timeout, IsReady isReady) {
  auto hasEnough = [&] {
    uint32_t ready = 0;
    for (uint32_t i = 0; i < count; ++i) ready += isReady(i);
    return needsAll ? ready == count : ready > 0;
  };
  return device->monitor().waitOnHost(hasEnough, timeout);
}

void setEvent(LogicalDevice& device, VkEvent event, bool isSet) {
  device.monitor().change([&] { event->isSet = isSet; });
}

void recordSet(VkCommandBuffer commands, VkEvent event, bool isSet) {
  commands->record([=]() -> Status {
    RL_TRY(commands->backEnd().finish());
    setEvent(commands->device(), event, isSet);
    return {};
  });
}

void recordBarrier(VkCommandBuffer commands) {
  commands->record([](Execution& execution) { return execution.flushDraws(); });
}

void recordWait(VkCommandBuffer commands, std::span<const VkEvent> events) {
  recordBarrier(commands);
  commands->record([&monitor = commands->device().monitor(), events = commands->keep(events)] {
    return monitor.waitOnQueue([&] { return std::ranges::all_of(events, &Flag::isSet); });
  });
}

}  // namespace

VkResult vkCreateFence(VkDevice, const VkFenceCreateInfo* info, const VkAllocationCallbacks*,
                       VkFence* fence) {
  return create(fence, (info->flags & VK_FENCE_CREATE_SIGNALED_BIT) != 0);
}

void vkDestroyFence(VkDevice, VkFence fence, const VkAllocationCallbacks*) { delete fence; }

VkResult vkResetFences(VkDevice device, uint32_t count, const VkFence* fences) {
  device->monitor().change([&] {
    for (VkFence fence : std::span(fences, count)) fence->isSet = false;
  });
  return VK_SUCCESS;
}

VkResult vkGetFenceStatus(VkDevice device, VkFence fence) {
  const VkResult result = device->monitor().waitOnHost([&] { return fence->isSet; }, 0);
  return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

VkResult vkWaitForFences(VkDevice device, uint32_t count, const VkFence* fences, VkBool32 needsAll,
                         uint64_t timeout) {
  return waitForSeveral(device, count, needsAll, timeout, [&](uint32_t i) { return fences[i]->isSet; });
}

VkResult vkCreateSemaphore(VkDevice, const VkSemaphoreCreateInfo* info, const VkAllocationCallbacks*,
                           VkSemaphore* semaphore) {
  const auto* type =
      findExtension<VkSemaphoreTypeCreateInfo>(*info, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
  const bool isTimeline = type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
  return create(semaphore, isTimeline, isTimeline ? type->initialValue : 0);
}

void vkDestroySemaphore(VkDevice, VkSemaphore semaphore, const VkAllocationCallbacks*) { delete semaphore; }

VkResult vkGetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, uint64_t* value) {
  return poll(device, [&] { *value = semaphore->value; });
}

VkResult vkSignalSemaphore(VkDevice device, const VkSemaphoreSignalInfo* info) {
  device->monitor().change([&] { info->semaphore->signal(info->value); });
  return VK_SUCCESS;
}

VkResult vkWaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo* info, uint64_t timeout) {
  return waitForSeveral(device, info->semaphoreCount, !(info->flags & VK_SEMAPHORE_WAIT_ANY_BIT), timeout,
                        [&](uint32_t i) { return info->pSemaphores[i]->value >= info->pValues[i]; });
}

VkResult vkCreateEvent(VkDevice, const VkEventCreateInfo*, const VkAllocationCallbacks*, VkEvent* event) {
  return create(event, false);
}

void vkDestroyEvent(VkDevice, VkEvent event, const VkAllocationCallbacks*) { delete event; }

VkResult vkGetEventStatus(VkDevice device, VkEvent event) {
  bool isSet = false;
  if (const VkResult result = poll(device, [&] { isSet = event->isSet; }); result != VK_SUCCESS)
    return result;
  return isSet ? VK_EVENT_SET : VK_EVENT_RESET;
}

VkResult vkSetEvent(VkDevice device, VkEvent event) {
  setEvent(*device, event, true);
  return VK_SUCCESS;
}

VkResult vkResetEvent(VkDevice device, VkEvent event) {
  setEvent(*device, event, false);
  return VK_SUCCESS;
}

// Only the draws of one subpass overlap, and images have one layout. So stages and access masks do not
// matter, and neither does a barrier outside a render pass.

void vkCmdSetEvent(VkCommandBuffer commands, VkEvent event, VkPipelineStageFlags) {
  recordSet(commands, event, true);
}

void vkCmdSetEvent2(VkCommandBuffer commands, VkEvent event, const VkDependencyInfo*) {
  recordSet(commands, event, true);
}

void vkCmdResetEvent(VkCommandBuffer commands, VkEvent event, VkPipelineStageFlags) {
  recordSet(commands, event, false);
}

void vkCmdResetEvent2(VkCommandBuffer commands, VkEvent event, VkPipelineStageFlags2) {
  recordSet(commands, event, false);
}

void vkCmdWaitEvents(VkCommandBuffer commands, uint32_t count, const VkEvent* events, VkPipelineStageFlags,
                     VkPipelineStageFlags, uint32_t, const VkMemoryBarrier*, uint32_t,
                     const VkBufferMemoryBarrier*, uint32_t, const VkImageMemoryBarrier*) {
  recordWait(commands, {events, count});
}

void vkCmdWaitEvents2(VkCommandBuffer commands, uint32_t count, const VkEvent* events,
                      const VkDependencyInfo*) {
  recordWait(commands, {events, count});
}

void vkCmdPipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags, VkPipelineStageFlags,
                          VkDependencyFlags, uint32_t, const VkMemoryBarrier*, uint32_t,
                          const VkBufferMemoryBarrier*, uint32_t, const VkImageMemoryBarrier*) {
  recordBarrier(commands);
}

void vkCmdPipelineBarrier2(VkCommandBuffer commands, const VkDependencyInfo*) { recordBarrier(commands); }

}  // namespace rl::vulkan
