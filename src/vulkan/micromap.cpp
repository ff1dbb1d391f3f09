// VK_EXT_opacity_micromap. Only the CPU offers it, so every address is the host's.
#include "vulkan/micromap.h"

#include <cstring>

#include "bvh/micromap.h"
#include "device/host_transfers.h"
#include "vulkan/acceleration_structure.h"
#include "vulkan/command_buffer.h"
#include "vulkan/deferred_operation.h"
#include "vulkan/device.h"
#include "vulkan/errors.h"
#include "vulkan/query_pool.h"

namespace rl::vulkan {
namespace {

static_assert(sizeof(VkMicromapTriangleEXT) == sizeof(abi::MicromapEntry));
static_assert(VK_OPACITY_MICROMAP_FORMAT_2_STATE_EXT == 1 && VK_OPACITY_MICROMAP_FORMAT_4_STATE_EXT == 2,
              "a format is its bits for each state");

std::span<std::byte> storageOf(VkMicromapEXT micromap) {
  const MemoryRange range = micromap->buffer->range(micromap->offset, micromap->size);
  return {hostPointer(range.address), range.size};
}

// Fills in the two numbers from a structure's usage counts.
bvh::MicromapInput countUsage(const auto& info) {
  bvh::MicromapInput input;
  for (uint32_t i = 0; i < info.usageCountsCount; ++i) {
    const VkMicromapUsageEXT& usage = info.pUsageCounts ? info.pUsageCounts[i] : *info.ppUsageCounts[i];
    input.count += usage.count;
    input.stateBytes += usage.count * bvh::stateBytesOf(usage.subdivisionLevel, usage.format);
  }
  return input;
}

using Work = std::function<Status()>;

Work builds(std::span<const VkMicromapBuildInfoEXT> infos) {
  std::vector<std::pair<bvh::MicromapInput, VkMicromapEXT>> all;
  for (const VkMicromapBuildInfoEXT& info : infos) {
    bvh::MicromapInput& input = all.emplace_back(countUsage(info), info.dstMicromap).first;
    input.entries = info.triangleArray.hostAddress;
    input.stride = info.triangleArrayStride;
    input.states = info.data.hostAddress;
  }
  return [all = std::move(all)]() -> Status {
    for (const auto& [input, micromap] : all) RL_TRY(bvh::buildMicromap(input, storageOf(micromap)));
    return {};
  };
}

Work copy(Device&, const VkCopyMicromapInfoEXT& info) {
  return [info] { return bvh::copyMicromap(storageOf(info.src).data(), storageOf(info.dst)); };
}

Work copy(Device& device, const VkCopyMicromapToMemoryInfoEXT& info) {
  return [info, version = serialisationVersion(device)] {
    bvh::serialiseMicromap(storageOf(info.src).data(), version, hostPointer(info.dst.deviceAddress));
    return Status();
  };
}

Work copy(Device& device, const VkCopyMemoryToMicromapInfoEXT& info) {
  return [info, version = serialisationVersion(device)] {
    return bvh::deserialiseMicromap(hostPointer(info.src.deviceAddress), version, storageOf(info.dst));
  };
}

VkResult runOnHost(VkDeferredOperationKHR operation, Work work) {
  return runOrDefer(operation, [work = std::move(work)] { return report(work()); });
}

uint64_t propertyOf(VkMicromapEXT micromap, VkQueryType type) {
  const std::byte* data = storageOf(micromap).data();
  return type == VK_QUERY_TYPE_MICROMAP_SERIALIZATION_SIZE_EXT ? bvh::serialisedMicromapSize(data)
                                                               : bvh::micromapSize(data);
}

}  // namespace

std::optional<MicromapAttachment> MicromapAttachment::of(const VkAccelerationStructureGeometryKHR& geometry) {
  if (geometry.geometryType != VK_GEOMETRY_TYPE_TRIANGLES_KHR) return {};
  const auto* info = findExtension<const VkAccelerationStructureTrianglesOpacityMicromapEXT>(
      geometry.geometry.triangles, VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_TRIANGLES_OPACITY_MICROMAP_EXT);
  if (!info) return {};
  bvh::MicromapUse use{.indices = info->indexBuffer.hostAddress,
                       .stride = info->indexStride,
                       .base = info->baseTriangle,
                       .stateBytes = countUsage(*info).stateBytes};
  if (info->indexType != VK_INDEX_TYPE_NONE_KHR)
    use.indexType = info->indexType == VK_INDEX_TYPE_UINT16 ? bvh::IndexType::Uint16 : bvh::IndexType::Uint32;
  return MicromapAttachment{use, info->micromap};
}

bvh::MicromapUse MicromapAttachment::resolve() const {
  bvh::MicromapUse resolved = use;
  if (micromap) resolved.micromap = storageOf(micromap).data();
  return resolved;
}

VkResult vkCreateMicromapEXT(VkDevice, const VkMicromapCreateInfoEXT* info, const VkAllocationCallbacks*,
                             VkMicromapEXT* micromap) {
  return create(micromap, info->buffer, info->offset, info->size);
}

void vkDestroyMicromapEXT(VkDevice, VkMicromapEXT micromap, const VkAllocationCallbacks*) { delete micromap; }

void vkGetMicromapBuildSizesEXT(VkDevice, VkAccelerationStructureBuildTypeKHR,
                                const VkMicromapBuildInfoEXT* info, VkMicromapBuildSizesInfoEXT* sizes) {
  sizes->micromapSize = bvh::micromapSizeFor(countUsage(*info));
  sizes->buildScratchSize = 1;  // applications make a buffer of this size, and no buffer may be empty
  sizes->discardable = VK_TRUE;
}

void vkGetDeviceMicromapCompatibilityEXT(VkDevice device, const VkMicromapVersionInfoEXT* info,
                                         VkAccelerationStructureCompatibilityKHR* compatibility) {
  *compatibility = compatibilityOf(info->pVersionData, device->backEnd());
}

void vkCmdBuildMicromapsEXT(VkCommandBuffer commands, uint32_t count, const VkMicromapBuildInfoEXT* infos) {
  commands->record(builds({infos, count}));
}

void vkCmdCopyMicromapEXT(VkCommandBuffer commands, const VkCopyMicromapInfoEXT* info) {
  commands->record(copy(commands->backEnd(), *info));
}

void vkCmdCopyMicromapToMemoryEXT(VkCommandBuffer commands, const VkCopyMicromapToMemoryInfoEXT* info) {
  commands->record(copy(commands->backEnd(), *info));
}

void vkCmdCopyMemoryToMicromapEXT(VkCommandBuffer commands, const VkCopyMemoryToMicromapInfoEXT* info) {
  commands->record(copy(commands->backEnd(), *info));
}

VkResult vkBuildMicromapsEXT(VkDevice, VkDeferredOperationKHR operation, uint32_t count,
                             const VkMicromapBuildInfoEXT* infos) {
  return runOnHost(operation, builds({infos, count}));
}

VkResult vkCopyMicromapEXT(VkDevice device, VkDeferredOperationKHR operation,
                           const VkCopyMicromapInfoEXT* info) {
  return runOnHost(operation, copy(device->backEnd(), *info));
}

VkResult vkCopyMicromapToMemoryEXT(VkDevice device, VkDeferredOperationKHR operation,
                                   const VkCopyMicromapToMemoryInfoEXT* info) {
  return runOnHost(operation, copy(device->backEnd(), *info));
}

VkResult vkCopyMemoryToMicromapEXT(VkDevice device, VkDeferredOperationKHR operation,
                                   const VkCopyMemoryToMicromapInfoEXT* info) {
  return runOnHost(operation, copy(device->backEnd(), *info));
}

void vkCmdWriteMicromapsPropertiesEXT(VkCommandBuffer commands, uint32_t count,
                                      const VkMicromapEXT* micromaps, VkQueryType type, VkQueryPool pool,
                                      uint32_t first) {
  commands->record([=, kept = commands->keep(std::span(micromaps, count))] {
    for (uint32_t i = 0; i < kept.size(); ++i) pool->write(first + i, propertyOf(kept[i], type));
  });
}

VkResult vkWriteMicromapsPropertiesEXT(VkDevice, uint32_t count, const VkMicromapEXT* micromaps,
                                       VkQueryType type, size_t, void* data, size_t stride) {
  for (uint32_t i = 0; i < count; ++i) {
    const uint64_t value = propertyOf(micromaps[i], type);
    std::memcpy(static_cast<std::byte*>(data) + i * stride, &value, sizeof value);
  }
  return VK_SUCCESS;
}

}  // namespace rl::vulkan
