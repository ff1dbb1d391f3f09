#include "vulkan/memory.h"

#include "bvh/build.h"
#include "vulkan/device.h"
#include "vulkan/properties.h"

namespace rl::vulkan {

void describeRequirements(VkDeviceSize size, VkDeviceSize alignment, VkMemoryRequirements2& requirements) {
  requirements.memoryRequirements = {size, alignment, 1};
  if (auto* dedicated = findExtension<VkMemoryDedicatedRequirements>(
          requirements, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS))
    dedicated->prefersDedicatedAllocation = dedicated->requiresDedicatedAllocation = VK_FALSE;
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks*,
                          VkDeviceMemory* handle) {
  if (info->allocationSize > heapSize()) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  auto memory = device->backEnd().allocate(info->allocationSize);
  return memory ? create(handle, std::move(*memory)) : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

void vkFreeMemory(VkDevice, VkDeviceMemory memory, const VkAllocationCallbacks*) { delete memory; }

VkResult vkMapMemory(VkDevice, VkDeviceMemory handle, VkDeviceSize offset, VkDeviceSize, VkMemoryMapFlags,
                     void** data) {
  *data = handle->memory->host() + offset;
  return VK_SUCCESS;
}

// Memory is always mapped and coherent, and none is lazily allocated in Vulkan's sense.
void vkUnmapMemory(VkDevice, VkDeviceMemory) {}
VkResult vkFlushMappedMemoryRanges(VkDevice, uint32_t, const VkMappedMemoryRange*) { return VK_SUCCESS; }
VkResult vkInvalidateMappedMemoryRanges(VkDevice, uint32_t, const VkMappedMemoryRange*) { return VK_SUCCESS; }
void vkGetDeviceMemoryCommitment(VkDevice, VkDeviceMemory, VkDeviceSize* bytes) { *bytes = 0; }

VkResult vkCreateBuffer(VkDevice, const VkBufferCreateInfo* info, const VkAllocationCallbacks*,
                        VkBuffer* buffer) {
  constexpr VkDeviceSize kCacheLine = 64;
  static_assert(bvh::kStorageAlignment <= kMemoryAlignment);
  if (info->size > heapSize()) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  const bool holdsStructures = info->usage & VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR;
  return create(buffer, info->size, holdsStructures ? bvh::kStorageAlignment : kCacheLine);
}

void vkDestroyBuffer(VkDevice, VkBuffer buffer, const VkAllocationCallbacks*) { delete buffer; }

void vkGetBufferMemoryRequirements2(VkDevice, const VkBufferMemoryRequirementsInfo2* info,
                                    VkMemoryRequirements2* requirements) {
  describeRequirements(info->buffer->size, info->buffer->alignment, *requirements);
}

void vkGetBufferMemoryRequirements(VkDevice, VkBuffer buffer, VkMemoryRequirements* requirements) {
  VkMemoryRequirements2 extended{};
  describeRequirements(buffer->size, buffer->alignment, extended);
  *requirements = extended.memoryRequirements;
}

VkResult vkBindBufferMemory(VkDevice, VkBuffer buffer, VkDeviceMemory handle, VkDeviceSize offset) {
  buffer->data = handle->memory->host() + offset;
  return VK_SUCCESS;
}

VkResult vkBindBufferMemory2(VkDevice device, uint32_t count, const VkBindBufferMemoryInfo* infos) {
  for (const VkBindBufferMemoryInfo& info : std::span(infos, count))
    vkBindBufferMemory(device, info.buffer, info.memory, info.memoryOffset);
  return VK_SUCCESS;
}

VkDeviceAddress vkGetBufferDeviceAddress(VkDevice, const VkBufferDeviceAddressInfo* info) {
  return deviceAddress(info->buffer->data);
}

}  // namespace rl::vulkan
