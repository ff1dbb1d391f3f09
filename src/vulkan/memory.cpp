#include "vulkan/memory.h"

#include <unistd.h>

#include "vulkan/device.h"
#include "vulkan/errors.h"

namespace rl::vulkan {

VkPhysicalDeviceMemoryProperties memoryPropertiesOf(const Device& device) {
  constexpr VkMemoryPropertyFlags kLocal = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  constexpr VkMemoryPropertyFlags kMapped = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                            VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
                                            VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  const VkDeviceSize hostSize = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  const std::optional<DiscreteInfo> discrete = device.discrete();
  if (!discrete) return {1, {{kLocal | kMapped, 0}}, 1, {{hostSize, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}};
  return {.memoryTypeCount = 2,
          .memoryTypes = {{kLocal, 0}, {kMapped, 1}},
          .memoryHeapCount = 2,
          .memoryHeaps = {{discrete->memorySize, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {hostSize, 0}}};
}

VkDeviceSize largestAllocation(const Device& device) {
  return memoryPropertiesOf(device).memoryHeaps[0].size;
}

void describeRequirements(VkDevice device, VkDeviceSize size, VkDeviceSize alignment,
                          VkMemoryRequirements2& requirements) {
  const uint32_t everyType = (1u << memoryPropertiesOf(device->backEnd()).memoryTypeCount) - 1;
  requirements.memoryRequirements = {size, alignment, everyType};
  if (auto* dedicated = findExtension<VkMemoryDedicatedRequirements>(
          requirements, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS))
    dedicated->prefersDedicatedAllocation = dedicated->requiresDedicatedAllocation = VK_FALSE;
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks*,
                          VkDeviceMemory* handle) {
  const VkPhysicalDeviceMemoryProperties properties = memoryPropertiesOf(device->backEnd());
  if (info->memoryTypeIndex >= properties.memoryTypeCount)
    return report(invalidInput("the device has no memory type ", info->memoryTypeIndex));
  const auto [flags, heap] = properties.memoryTypes[info->memoryTypeIndex];
  if (info->allocationSize > properties.memoryHeaps[heap].size) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  auto memory = device->backEnd().allocate(info->allocationSize, flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
                                                                     ? MemoryKind::Mapped
                                                                     : MemoryKind::Local);
  if (memory) return create(handle, std::move(*memory));
  report(memory.error());
  return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

void vkFreeMemory(VkDevice, VkDeviceMemory memory, const VkAllocationCallbacks*) { delete memory; }

VkResult vkMapMemory(VkDevice, VkDeviceMemory handle, VkDeviceSize offset, VkDeviceSize, VkMemoryMapFlags,
                     void** data) {
  if (!handle->memory->host())
    return report(invalidInput("memory that is not host-visible cannot be mapped"),
                  VK_ERROR_MEMORY_MAP_FAILED);
  *data = handle->memory->host() + offset;
  return VK_SUCCESS;
}

// Host-visible memory is always mapped and coherent, and none is lazily allocated in Vulkan's sense.
void vkUnmapMemory(VkDevice, VkDeviceMemory) {}
VkResult vkFlushMappedMemoryRanges(VkDevice, uint32_t, const VkMappedMemoryRange*) { return VK_SUCCESS; }
VkResult vkInvalidateMappedMemoryRanges(VkDevice, uint32_t, const VkMappedMemoryRange*) { return VK_SUCCESS; }
void vkGetDeviceMemoryCommitment(VkDevice, VkDeviceMemory, VkDeviceSize* bytes) { *bytes = 0; }

VkResult vkCreateBuffer(VkDevice device, const VkBufferCreateInfo* info, const VkAllocationCallbacks*,
                        VkBuffer* buffer) {
  constexpr VkDeviceSize kCacheLine = 64;
  static_assert(kStructureAlignment <= kMemoryAlignment);
  if (info->size > largestAllocation(device->backEnd())) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  // Many applications take it that the start of a buffer is aligned for scratch.
  const bool holdsStructures = info->usage & VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR;
  const bool isDiscrete = device->backEnd().discrete().has_value();
  return create(buffer, info->size, holdsStructures || isDiscrete ? kStructureAlignment : kCacheLine);
}

void vkDestroyBuffer(VkDevice, VkBuffer buffer, const VkAllocationCallbacks*) { delete buffer; }

void vkGetBufferMemoryRequirements2(VkDevice device, const VkBufferMemoryRequirementsInfo2* info,
                                    VkMemoryRequirements2* requirements) {
  describeRequirements(device, info->buffer->size, info->buffer->alignment, *requirements);
}

void vkGetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements* requirements) {
  VkMemoryRequirements2 extended{};
  describeRequirements(device, buffer->size, buffer->alignment, extended);
  *requirements = extended.memoryRequirements;
}

VkResult vkBindBufferMemory(VkDevice, VkBuffer buffer, VkDeviceMemory handle, VkDeviceSize offset) {
  buffer->address = handle->memory->address() + offset;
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

}  // namespace rl::vulkan
