#include "vulkan/memory.h"

#include <unistd.h>

#include <fstream>
#include <limits>

#include "vulkan/device.h"
#include "vulkan/errors.h"

namespace rl::vulkan {
namespace {

// Unlike the count of free pages, this includes caches that the kernel would give up.
std::optional<VkDeviceSize> availableHostMemory() {
  std::ifstream file("/proc/meminfo");
  VkDeviceSize kibibytes;
  for (std::string name; file >> name >> kibibytes;
       file.ignore(std::numeric_limits<std::streamsize>::max(), '\n'))
    if (name == "MemAvailable:") return kibibytes << 10;
  return std::nullopt;
}

Result<std::unique_ptr<Memory>> allocate(PhysicalDevice& device, const VkMemoryAllocateInfo& info,
                                         MemoryKind kind) {
  const auto* flags =
      findExtension<VkMemoryAllocateFlagsInfo>(info, VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO);
  if (!flags || !(flags->flags & VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT))
    return device.backEnd->allocate(info.allocationSize, kind);
  if (device.backEnd->discrete()) return unsupported("a GPU cannot capture and replay addresses");
  const auto* replay = findExtension<VkMemoryOpaqueCaptureAddressAllocateInfo>(
      info, VK_STRUCTURE_TYPE_MEMORY_OPAQUE_CAPTURE_ADDRESS_ALLOCATE_INFO);
  return device.replayableAddresses.allocate(info.allocationSize, replay ? replay->opaqueCaptureAddress : 0);
}

VkDeviceSize alignmentOf(VkDevice device, const VkBufferCreateInfo& info) {
  constexpr VkDeviceSize kCacheLine = 64;
  static_assert(kStructureAlignment <= kMemoryAlignment);
  // Many applications take it that the start of a buffer is aligned for scratch.
  const bool holdsStructures = info.usage & VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR;
  return holdsStructures || device->backEnd().discrete() ? kStructureAlignment : kCacheLine;
}

}  // namespace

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

void describeBudget(const PhysicalDevice& device, VkPhysicalDeviceMemoryBudgetPropertiesEXT& budget) {
  const VkPhysicalDeviceMemoryProperties memory = memoryPropertiesOf(*device.backEnd);
  budget = {budget.sType, budget.pNext};
  for (uint32_t heap = 0; heap < memory.memoryHeapCount; ++heap) {
    budget.heapUsage[heap] = device.heapUsage[heap];
    budget.heapBudget[heap] = memory.memoryHeaps[heap].size;
  }
  const uint32_t host = memory.memoryHeapCount - 1;
  if (const std::optional<VkDeviceSize> available = availableHostMemory())
    budget.heapBudget[host] =
        std::clamp<VkDeviceSize>(budget.heapUsage[host] + *available, 1, budget.heapBudget[host]);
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
  const MemoryKind kind =
      flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT ? MemoryKind::Mapped : MemoryKind::Local;
  auto memory = allocate(device->physical(), *info, kind);
  if (!memory) {
    report(memory.error());
    return memory.error().kind == ErrorKind::InvalidInput ? VK_ERROR_INVALID_OPAQUE_CAPTURE_ADDRESS
                                                          : VK_ERROR_OUT_OF_DEVICE_MEMORY;
  }
  create(handle, std::move(*memory), heap, info->allocationSize);
  device->physical().heapUsage[heap] += info->allocationSize;
  return VK_SUCCESS;
}

void vkFreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks*) {
  if (memory) device->physical().heapUsage[memory->heap] -= memory->size;
  delete memory;
}

uint64_t vkGetDeviceMemoryOpaqueCaptureAddress(VkDevice, const VkDeviceMemoryOpaqueCaptureAddressInfo* info) {
  return info->memory->memory->address();
}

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
  if (info->size > largestAllocation(device->backEnd())) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  const auto* replay = findExtension<VkBufferOpaqueCaptureAddressCreateInfo>(
      *info, VK_STRUCTURE_TYPE_BUFFER_OPAQUE_CAPTURE_ADDRESS_CREATE_INFO);
  return create(buffer, info->size, alignmentOf(device, *info), replay ? replay->opaqueCaptureAddress : 0);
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

void vkGetDeviceBufferMemoryRequirements(VkDevice device, const VkDeviceBufferMemoryRequirements* info,
                                         VkMemoryRequirements2* requirements) {
  describeRequirements(device, info->pCreateInfo->size, alignmentOf(device, *info->pCreateInfo),
                       *requirements);
}

void vkGetDeviceImageMemoryRequirements(VkDevice device, const VkDeviceImageMemoryRequirements* info,
                                        VkMemoryRequirements2* requirements) {
  VkImageMemoryRequirementsInfo2 trial{};
  // No memory is large enough for an image that cannot be created.
  if (vkCreateImage(device, info->pCreateInfo, nullptr, &trial.image) != VK_SUCCESS)
    return describeRequirements(device, largestAllocation(device->backEnd()) + 1, kMemoryAlignment,
                                *requirements);
  vkGetImageMemoryRequirements2(device, &trial, requirements);
  vkDestroyImage(device, trial.image, nullptr);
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

// A buffer's address follows from its memory's, so replay needs only that.
uint64_t vkGetBufferOpaqueCaptureAddress(VkDevice, const VkBufferDeviceAddressInfo* info) {
  return info->buffer->replayedAddress ? info->buffer->replayedAddress : info->buffer->address;
}

}  // namespace rl::vulkan
