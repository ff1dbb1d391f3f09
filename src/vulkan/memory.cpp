#include "vulkan/memory.h"

#include <unistd.h>

#include <fstream>
#include <limits>

#include "debug/session.h"
#include "support/align.h"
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

// The CPU's second type is for sparse resources, so that the first keeps its huge pages.
constexpr uint32_t kShareableType = 1;

std::optional<uint64_t> replayOf(const VkMemoryAllocateInfo& info) {
  const auto* flags =
      findExtension<VkMemoryAllocateFlagsInfo>(info, VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO);
  if (!flags || !(flags->flags & VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT)) return std::nullopt;
  const auto* replay = findExtension<VkMemoryOpaqueCaptureAddressAllocateInfo>(
      info, VK_STRUCTURE_TYPE_MEMORY_OPAQUE_CAPTURE_ADDRESS_ALLOCATE_INFO);
  return replay ? replay->opaqueCaptureAddress : 0;
}

Result<VkDeviceMemory_T> allocate(PhysicalDevice& device, const VkMemoryAllocateInfo& info,
                                  VkMemoryType type) {
  const VkDeviceSize size = info.allocationSize;
  const std::optional<uint64_t> replay = replayOf(info);
  const bool isShareable = info.memoryTypeIndex == kShareableType;
  if (device.backEnd->discrete() || (!replay && !isShareable)) {
    const bool isMapped = type.propertyFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    return VkDeviceMemory_T{
        RL_TRY(device.backEnd->allocate(size, isMapped ? MemoryKind::Mapped : MemoryKind::Local)),
        type.heapIndex, size};
  }
  std::unique_ptr<Mapping> mapping = RL_TRY(
      device.addressSpace.map(size, isShareable ? Mapping::Kind::Shareable : Mapping::Kind::Private, replay));
  const Mapping* shareable = isShareable ? mapping.get() : nullptr;
  return VkDeviceMemory_T{std::move(mapping), type.heapIndex, size, shareable};
}

// To checking mode, memory holds no buffer until one is bound to it, and none once it is freed.
void clearObjects(VkDevice device, const VkDeviceMemory_T& memory) {
  if (debug::Session* session = debug::checkingOf(device->backEnd()))
    session->objects().clear({memory.memory->address(), memory.size});
}

VkResult reportFailedAllocation(const Error& error) {
  report(error);
  return error.kind == ErrorKind::InvalidInput ? VK_ERROR_INVALID_OPAQUE_CAPTURE_ADDRESS
                                               : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

}  // namespace

VkPhysicalDeviceMemoryProperties memoryPropertiesOf(const Device& device) {
  constexpr VkMemoryPropertyFlags kLocal = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  constexpr VkMemoryPropertyFlags kMapped = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                            VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
                                            VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  const VkDeviceSize hostSize = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  const std::optional<DiscreteInfo> discrete = device.discrete();
  if (!discrete)
    return {
        2, {{kLocal | kMapped, 0}, {kLocal | kMapped, 0}}, 1, {{hostSize, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}};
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

VkMemoryRequirements requirementsOf(VkDevice device, const Footprint& footprint) {
  if (footprint.isSparse)
    return {alignUp(footprint.size, kSparseBlockSize), kSparseBlockSize, 1u << kShareableType};
  const uint32_t everyType = (1u << memoryPropertiesOf(device->backEnd()).memoryTypeCount) - 1;
  return {footprint.size, footprint.alignment, everyType};
}

VkResult reserve(VkDevice device, VkDeviceSize size, std::unique_ptr<Mapping>& mapping,
                 std::optional<uint64_t> replay) {
  if (device->backEnd().discrete()) return report(unsupported("a GPU has no sparse resources"));
  auto reserved = device->physical().addressSpace.map(size, Mapping::Kind::Reserved, replay);
  if (!reserved) return reportFailedAllocation(reserved.error());
  mapping = std::move(*reserved);
  return VK_SUCCESS;
}

void describeRequirements(VkDevice device, const Footprint& footprint, VkMemoryRequirements2& requirements) {
  requirements.memoryRequirements = requirementsOf(device, footprint);
  if (auto* dedicated = findExtension<VkMemoryDedicatedRequirements>(
          requirements, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS))
    dedicated->prefersDedicatedAllocation = dedicated->requiresDedicatedAllocation = VK_FALSE;
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks*,
                          VkDeviceMemory* handle) {
  const VkPhysicalDeviceMemoryProperties properties = memoryPropertiesOf(device->backEnd());
  if (info->memoryTypeIndex >= properties.memoryTypeCount)
    return report(invalidInput("the device has no memory type ", info->memoryTypeIndex));
  const VkMemoryType type = properties.memoryTypes[info->memoryTypeIndex];
  if (info->allocationSize > properties.memoryHeaps[type.heapIndex].size)
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  auto memory = allocate(device->physical(), *info, type);
  if (!memory) return reportFailedAllocation(memory.error());
  clearObjects(device, *memory);
  memory->lifetime = Lifetime(device);
  create(handle, std::move(*memory));
  device->physical().heapUsage[type.heapIndex] += info->allocationSize;
  return VK_SUCCESS;
}

void vkFreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks*) {
  if (!memory) return;
  device->physical().heapUsage[memory->heap] -= memory->size;
  clearObjects(device, *memory);
  destroy(device, memory);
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

}  // namespace rl::vulkan
