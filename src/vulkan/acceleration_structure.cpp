// Acceleration structures: their objects, copies and properties.
#include "vulkan/acceleration_structure.h"

#include <cstring>

#include "bvh/copy.h"
#include "vulkan/command_buffer.h"
#include "vulkan/deferred_operation.h"
#include "vulkan/errors.h"
#include "vulkan/query_pool.h"

namespace rl::vulkan {
namespace {

bvh::Version serialisationVersion() {
  bvh::Version version{.driver = buildId()};
  std::memcpy(version.compatibility.data(), &bvh::kFormatVersion, sizeof bvh::kFormatVersion);
  return version;
}

// A structure has no gaps, so cloning and compacting are the same.
Status copy(const VkCopyAccelerationStructureInfoKHR& info) {
  return bvh::copy(info.src->storage().data(), info.dst->storage());
}

// On the host too, serialised data refers to bottom levels by their addresses, so that any side can restore
// it.
Status copy(const VkCopyAccelerationStructureToMemoryInfoKHR& info) {
  bvh::serialise(info.src->storage().data(), serialisationVersion(), hostPointer(info.dst.deviceAddress));
  return {};
}

Status copy(const VkCopyMemoryToAccelerationStructureInfoKHR& info) {
  return bvh::deserialise(hostPointer(info.src.deviceAddress), serialisationVersion(), info.dst->storage());
}

template <class Info>
void recordCopy(VkCommandBuffer commands, const Info* info) {
  commands->record([info = *info] { return copy(info); });
}

template <class Info>
VkResult copyOnHost(VkDeferredOperationKHR operation, const Info* info) {
  return runOrDefer(operation, [info = *info] { return report(copy(info)); });
}

uint64_t propertyOf(VkAccelerationStructureKHR structure, VkQueryType type) {
  const std::byte* data = structure->storage().data();
  switch (type) {
    case VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SERIALIZATION_SIZE_KHR:
      return bvh::serialisedSize(data);
    case VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SERIALIZATION_BOTTOM_LEVEL_POINTERS_KHR:
      return bvh::referenceCount(data);
    default:
      return bvh::currentSize(data);
  }
}

}  // namespace

VkResult vkCreateAccelerationStructureKHR(VkDevice, const VkAccelerationStructureCreateInfoKHR* info,
                                          const VkAllocationCallbacks*,
                                          VkAccelerationStructureKHR* structure) {
  return create(structure, info->buffer, info->offset, info->size);
}

void vkDestroyAccelerationStructureKHR(VkDevice, VkAccelerationStructureKHR structure,
                                       const VkAllocationCallbacks*) {
  delete structure;
}

VkDeviceAddress vkGetAccelerationStructureDeviceAddressKHR(
    VkDevice, const VkAccelerationStructureDeviceAddressInfoKHR* info) {
  return addressOf(info->accelerationStructure);
}

void vkGetDeviceAccelerationStructureCompatibilityKHR(
    VkDevice, const VkAccelerationStructureVersionInfoKHR* info,
    VkAccelerationStructureCompatibilityKHR* compatibility) {
  *compatibility = bvh::isCompatible(info->pVersionData, serialisationVersion())
                       ? VK_ACCELERATION_STRUCTURE_COMPATIBILITY_COMPATIBLE_KHR
                       : VK_ACCELERATION_STRUCTURE_COMPATIBILITY_INCOMPATIBLE_KHR;
}

void vkCmdCopyAccelerationStructureKHR(VkCommandBuffer commands,
                                       const VkCopyAccelerationStructureInfoKHR* info) {
  recordCopy(commands, info);
}

void vkCmdCopyAccelerationStructureToMemoryKHR(VkCommandBuffer commands,
                                               const VkCopyAccelerationStructureToMemoryInfoKHR* info) {
  recordCopy(commands, info);
}

void vkCmdCopyMemoryToAccelerationStructureKHR(VkCommandBuffer commands,
                                               const VkCopyMemoryToAccelerationStructureInfoKHR* info) {
  recordCopy(commands, info);
}

VkResult vkCopyAccelerationStructureKHR(VkDevice, VkDeferredOperationKHR operation,
                                        const VkCopyAccelerationStructureInfoKHR* info) {
  return copyOnHost(operation, info);
}

VkResult vkCopyAccelerationStructureToMemoryKHR(VkDevice, VkDeferredOperationKHR operation,
                                                const VkCopyAccelerationStructureToMemoryInfoKHR* info) {
  return copyOnHost(operation, info);
}

VkResult vkCopyMemoryToAccelerationStructureKHR(VkDevice, VkDeferredOperationKHR operation,
                                                const VkCopyMemoryToAccelerationStructureInfoKHR* info) {
  return copyOnHost(operation, info);
}

void vkCmdWriteAccelerationStructuresPropertiesKHR(VkCommandBuffer commands, uint32_t count,
                                                   const VkAccelerationStructureKHR* structures,
                                                   VkQueryType type, VkQueryPool pool, uint32_t first) {
  for (uint32_t i = 0; i < count; ++i)
    commands->record([=, structure = structures[i]] { pool->write(first + i, propertyOf(structure, type)); });
}

VkResult vkWriteAccelerationStructuresPropertiesKHR(VkDevice, uint32_t count,
                                                    const VkAccelerationStructureKHR* structures,
                                                    VkQueryType type, size_t, void* data, size_t stride) {
  for (uint32_t i = 0; i < count; ++i) {
    const uint64_t value = propertyOf(structures[i], type);
    std::memcpy(static_cast<std::byte*>(data) + i * stride, &value, sizeof value);
  }
  return VK_SUCCESS;
}

}  // namespace rl::vulkan
