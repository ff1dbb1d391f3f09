// Acceleration structures: their objects, copies and properties.
#include "vulkan/acceleration_structure.h"

#include <cstring>

#include "debug/session.h"
#include "vulkan/command_buffer.h"
#include "vulkan/deferred_operation.h"
#include "vulkan/device.h"
#include "vulkan/errors.h"
#include "vulkan/query_pool.h"

namespace rl::vulkan {
namespace {

Status copy(Device& device, const VkCopyAccelerationStructureInfoKHR& info) {
  const bool compacts = info.mode == VK_COPY_ACCELERATION_STRUCTURE_MODE_COMPACT_KHR;
  return device.structures().copy(addressOf(info.src), info.dst->storage(),
                                  compacts ? StructureCopy::Compact : StructureCopy::Clone);
}

// On the host too, serialised data refers to bottom levels by their addresses, so that any side can restore
// it.
Status copy(Device& device, const VkCopyAccelerationStructureToMemoryInfoKHR& info) {
  return device.structures().serialise(addressOf(info.src), serialisationVersion(device),
                                       info.dst.deviceAddress);
}

Status copy(Device& device, const VkCopyMemoryToAccelerationStructureInfoKHR& info) {
  return device.structures().deserialise(info.src.deviceAddress, serialisationVersion(device),
                                         info.dst->storage());
}

template <class Info>
void recordCopy(VkCommandBuffer commands, const Info* info) {
  commands->record([commands, info = *info] { return copy(commands->backEnd(), info); });
}

template <class Info>
VkResult copyOnHost(VkDevice device, VkDeferredOperationKHR operation, const Info* info) {
  if (Status allowed = checkHostCommands(device->backEnd()); !allowed) return report(allowed);
  return runOrDefer(operation, [device, info = *info] { return report(copy(device->backEnd(), info)); });
}

uint64_t select(const StructureProperties& properties, VkQueryType type) {
  switch (type) {
    case VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SERIALIZATION_SIZE_KHR:
      return properties.serialisedSize;
    case VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SERIALIZATION_BOTTOM_LEVEL_POINTERS_KHR:
      return properties.referenceCount;
    case VK_QUERY_TYPE_ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR:
      return properties.compactedSize;
    default:
      return properties.currentSize;
  }
}

Status forEachProperty(Device& device, std::span<const VkAccelerationStructureKHR> structures,
                       VkQueryType type, const std::function<void(uint32_t index, uint64_t value)>& take) {
  std::vector<uint64_t> addresses(structures.size());
  std::ranges::transform(structures, addresses.begin(), addressOf);
  const std::vector<StructureProperties> all = RL_TRY(device.structures().properties(addresses));
  for (uint32_t i = 0; i < all.size(); ++i) take(i, select(all[i], type));
  return {};
}

}  // namespace

bvh::Version serialisationVersion(Device& device) {
  const uint32_t format[] = {device.structures().format(), device.discrete().has_value()};
  bvh::Version version{.driver = buildId()};
  std::memcpy(version.compatibility.data(), format, sizeof format);
  return version;
}

VkAccelerationStructureCompatibilityKHR compatibilityOf(const void* data, Device& device) {
  return bvh::isCompatible(data, serialisationVersion(device))
             ? VK_ACCELERATION_STRUCTURE_COMPATIBILITY_COMPATIBLE_KHR
             : VK_ACCELERATION_STRUCTURE_COMPATIBILITY_INCOMPATIBLE_KHR;
}

Status checkHostCommands(const Device& device) {
  if (device.discrete()) return unsupported("a GPU has no host commands for acceleration structures");
  return {};
}

VkResult vkCreateAccelerationStructureKHR(VkDevice device, const VkAccelerationStructureCreateInfoKHR* info,
                                          const VkAllocationCallbacks*,
                                          VkAccelerationStructureKHR* structure) {
  const VkDeviceAddress buffer = info->buffer->address;
  if (info->deviceAddress && buffer && info->deviceAddress != buffer + info->offset)
    return report(
        invalidInput("an acceleration structure is replayed in other memory than it was captured in"),
        VK_ERROR_INVALID_OPAQUE_CAPTURE_ADDRESS);
  debug::Session* session = buffer ? debug::checkingOf(device->backEnd()) : nullptr;
  return create(structure, info->buffer, info->offset, info->size,
                session ? session->objects().addStructure(buffer + info->offset) : nullptr);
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
    VkDevice device, const VkAccelerationStructureVersionInfoKHR* info,
    VkAccelerationStructureCompatibilityKHR* compatibility) {
  *compatibility = compatibilityOf(info->pVersionData, device->backEnd());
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

VkResult vkCopyAccelerationStructureKHR(VkDevice device, VkDeferredOperationKHR operation,
                                        const VkCopyAccelerationStructureInfoKHR* info) {
  return copyOnHost(device, operation, info);
}

VkResult vkCopyAccelerationStructureToMemoryKHR(VkDevice device, VkDeferredOperationKHR operation,
                                                const VkCopyAccelerationStructureToMemoryInfoKHR* info) {
  return copyOnHost(device, operation, info);
}

VkResult vkCopyMemoryToAccelerationStructureKHR(VkDevice device, VkDeferredOperationKHR operation,
                                                const VkCopyMemoryToAccelerationStructureInfoKHR* info) {
  return copyOnHost(device, operation, info);
}

void vkCmdWriteAccelerationStructuresPropertiesKHR(VkCommandBuffer commands, uint32_t count,
                                                   const VkAccelerationStructureKHR* structures,
                                                   VkQueryType type, VkQueryPool pool, uint32_t first) {
  commands->record([=, kept = commands->keep(std::span(structures, count))] {
    return forEachProperty(commands->backEnd(), kept, type,
                           [&](uint32_t i, uint64_t value) { pool->write(first + i, value); });
  });
}

VkResult vkWriteAccelerationStructuresPropertiesKHR(VkDevice device, uint32_t count,
                                                    const VkAccelerationStructureKHR* structures,
                                                    VkQueryType type, size_t, void* data, size_t stride) {
  if (Status allowed = checkHostCommands(device->backEnd()); !allowed) return report(allowed);
  return report(
      forEachProperty(device->backEnd(), {structures, count}, type, [&](uint32_t i, uint64_t value) {
        std::memcpy(static_cast<std::byte*>(data) + i * stride, &value, sizeof value);
      }));
}

}  // namespace rl::vulkan
