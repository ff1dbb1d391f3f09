#include "debug/session.h"
#include "vulkan/device.h"
#include "vulkan/memory.h"

namespace rl::vulkan {
namespace {

Footprint footprintOf(VkDevice device, VkDeviceSize size, VkBufferUsageFlags usage, bool isSparse) {
  constexpr VkDeviceSize kCacheLine = 64;
  static_assert(kStructureAlignment <= kMemoryAlignment);
  // Many applications take it that the start of a buffer is aligned for scratch.
  const bool holdsStructures = usage & VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR;
  return {size, holdsStructures || device->backEnd().discrete() ? kStructureAlignment : kCacheLine, isSparse};
}

Footprint footprintOf(VkDevice device, VkBuffer buffer) {
  return footprintOf(device, buffer->size, buffer->usage, buffer->sparse != nullptr);
}

void place(VkDevice device, VkBuffer_T& buffer, VkDeviceAddress address, Lifetime::Watch memory = nullptr) {
  buffer.address = address;
  buffer.lifetime = Lifetime(device, std::move(memory));
  if (debug::Session* session = debug::checkingOf(device->backEnd()))
    buffer.registration = session->objects().addBuffer(buffer.range(0));
}

}  // namespace

VkResult vkCreateBuffer(VkDevice device, const VkBufferCreateInfo* info, const VkAllocationCallbacks*,
                        VkBuffer* handle) {
  if (info->size > largestAllocation(device->backEnd())) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  const auto* captured = findExtension<VkBufferOpaqueCaptureAddressCreateInfo>(
      *info, VK_STRUCTURE_TYPE_BUFFER_OPAQUE_CAPTURE_ADDRESS_CREATE_INFO);
  VkBuffer_T buffer{info->size, info->usage, captured ? captured->opaqueCaptureAddress : 0};
  if (info->flags & VK_BUFFER_CREATE_SPARSE_BINDING_BIT) {
    std::optional<uint64_t> replay;
    if (info->flags & VK_BUFFER_CREATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT) replay = buffer.replayedAddress;
    if (VkResult result = reserve(device, info->size, buffer.sparse, replay); result != VK_SUCCESS)
      return result;
    place(device, buffer, buffer.sparse->address());
  }
  return create(handle, std::move(buffer));
}

void vkDestroyBuffer(VkDevice device, VkBuffer buffer, const VkAllocationCallbacks*) {
  if (buffer) buffer->registration.reset();
  destroy(device, buffer);
}

void vkGetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements* requirements) {
  *requirements = requirementsOf(device, footprintOf(device, buffer));
}

void vkGetBufferMemoryRequirements2(VkDevice device, const VkBufferMemoryRequirementsInfo2* info,
                                    VkMemoryRequirements2* requirements) {
  describeRequirements(device, footprintOf(device, info->buffer), *requirements);
}

void vkGetDeviceBufferMemoryRequirements(VkDevice device, const VkDeviceBufferMemoryRequirements* info,
                                         VkMemoryRequirements2* requirements) {
  const VkBufferCreateInfo& buffer = *info->pCreateInfo;
  describeRequirements(
      device,
      footprintOf(device, buffer.size, buffer.usage, buffer.flags & VK_BUFFER_CREATE_SPARSE_BINDING_BIT),
      *requirements);
}

VkResult vkBindBufferMemory(VkDevice device, VkBuffer buffer, VkDeviceMemory handle, VkDeviceSize offset) {
  place(device, *buffer, handle->memory->address() + offset, handle->lifetime.watch());
  return VK_SUCCESS;
}

VkResult vkBindBufferMemory2(VkDevice device, uint32_t count, const VkBindBufferMemoryInfo* infos) {
  for (const VkBindBufferMemoryInfo& info : std::span(infos, count))
    vkBindBufferMemory(device, info.buffer, info.memory, info.memoryOffset);
  return VK_SUCCESS;
}

VkDeviceAddress vkGetBufferDeviceAddress(VkDevice, const VkBufferDeviceAddressInfo* info) {
  return info->buffer->address;
}

// Unless a buffer is sparse, its address follows from its memory's, and replay needs only that.
uint64_t vkGetBufferOpaqueCaptureAddress(VkDevice, const VkBufferDeviceAddressInfo* info) {
  return info->buffer->replayedAddress ? info->buffer->replayedAddress : info->buffer->address;
}

}  // namespace rl::vulkan
