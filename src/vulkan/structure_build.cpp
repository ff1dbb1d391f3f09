// Builds and updates of acceleration structures, on a queue or on the host.
#include <cstring>

#include "bvh/build.h"
#include "vulkan/acceleration_structure.h"
#include "vulkan/command_buffer.h"
#include "vulkan/deferred_operation.h"
#include "vulkan/device.h"
#include "vulkan/errors.h"
#include "vulkan/formats.h"
#include "vulkan/micromap.h"

namespace rl::vulkan {
namespace {

using BuildInfo = VkAccelerationStructureBuildGeometryInfoKHR;
using Range = VkAccelerationStructureBuildRangeInfoKHR;

// Instances name their bottom levels by address on a queue, and by handle on the host.
enum class Side { Queue, Host };

// One build, with nothing that points into the application's arguments.
struct Build {
  explicit Build(const BuildInfo& from) : info(from) {
    for (uint32_t i = 0; i < from.geometryCount; ++i)
      geometries.push_back(from.pGeometries ? from.pGeometries[i] : *from.ppGeometries[i]);
    std::ranges::transform(geometries, std::back_inserter(micromaps), MicromapAttachment::of);
    ranges.resize(geometries.size());
    info.pNext = info.pGeometries = nullptr;
    info.ppGeometries = nullptr;
  }

  void readRanges(const void* first, size_t stride) {
    for (size_t i = 0; i < ranges.size(); ++i)
      std::memcpy(&ranges[i], static_cast<const std::byte*>(first) + i * stride, sizeof(Range));
  }

  Status downloadRanges(Transfers& transfers, VkDeviceAddress first, size_t stride) {
    if (ranges.empty()) return {};
    std::vector<std::byte> bytes((ranges.size() - 1) * stride + sizeof(Range));
    RL_TRY(transfers.download(bytes, first));
    readRanges(bytes.data(), stride);
    return {};
  }

  BuildInfo info;
  std::vector<VkAccelerationStructureGeometryKHR> geometries;
  std::vector<std::optional<MicromapAttachment>> micromaps;
  std::vector<Range> ranges;
};

const void* locate(VkDeviceOrHostAddressConstKHR base, uint32_t offset) {
  return reinterpret_cast<const void*>(base.deviceAddress + offset);
}

Result<bvh::Triangles> trianglesOf(const VkAccelerationStructureGeometryTrianglesDataKHR& data,
                                   const Range& range) {
  const std::optional<bvh::VertexFormat> format = vertexFormatOf(data.vertexFormat);
  if (!format) return unsupported("the vertex format ", data.vertexFormat, " is not supported");
  const bool isIndexed = data.indexType != VK_INDEX_TYPE_NONE_KHR;
  bvh::Triangles triangles{locate(data.vertexData, isIndexed ? 0 : range.primitiveOffset), data.vertexStride,
                           *format, range.firstVertex};
  if (isIndexed) {
    if (data.indexType != VK_INDEX_TYPE_UINT16 && data.indexType != VK_INDEX_TYPE_UINT32)
      return unsupported("the index type ", data.indexType, " is not supported");
    triangles.indices = locate(data.indexData, range.primitiveOffset);
    triangles.indexType =
        data.indexType == VK_INDEX_TYPE_UINT16 ? bvh::IndexType::Uint16 : bvh::IndexType::Uint32;
  }
  if (data.transformData.deviceAddress)
    triangles.transform = locate(data.transformData, range.transformOffset);
  return triangles;
}

Result<bvh::Geometry> geometryOf(const VkAccelerationStructureGeometryKHR& from, const Range& range,
                                 Side side) {
  bvh::Geometry geometry{.count = range.primitiveCount, .flags = from.flags};
  if (from.geometryType == VK_GEOMETRY_TYPE_TRIANGLES_KHR) {
    // An empty geometry is often left zeroed, format included.
    if (range.primitiveCount) geometry.data = RL_TRY(trianglesOf(from.geometry.triangles, range));
  } else if (from.geometryType == VK_GEOMETRY_TYPE_AABBS_KHR) {
    geometry.data =
        bvh::Boxes{locate(from.geometry.aabbs.data, range.primitiveOffset), from.geometry.aabbs.stride};
  } else {
    bvh::Instances instances{locate(from.geometry.instances.data, range.primitiveOffset),
                             from.geometry.instances.arrayOfPointers != VK_FALSE};
    if (side == Side::Host)
      instances.resolve = [](uint64_t handle) {
        return addressOf(reinterpret_cast<VkAccelerationStructureKHR>(handle));
      };
    geometry.data = std::move(instances);
  }
  return geometry;
}

Result<bvh::BuildInput> inputOf(const Build& build, Side side) {
  const bool isTop = build.info.type == VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR;
  bvh::BuildInput input{.level = isTop ? bvh::Level::Top : bvh::Level::Bottom, .flags = build.info.flags};
  for (size_t i = 0; i < build.geometries.size(); ++i) {
    input.geometries.push_back(RL_TRY(geometryOf(build.geometries[i], build.ranges[i], side)));
    // Only a build may look at the handle, and only a build has ranges.
    if (const std::optional<MicromapAttachment>& attached = build.micromaps[i])
      input.geometries[i].micromap = build.ranges[i].primitiveCount ? attached->resolve() : attached->use;
  }
  return input;
}

Result<StructureBuild> describe(const Build& build, Side side, const Structures& structures) {
  bvh::BuildInput input = RL_TRY(inputOf(build, side));
  const bool isUpdate = build.info.mode == VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR;
  // Vulkan passes no size with scratch memory: it has what these counts need.
  const bvh::Sizes sizes = structures.sizesOf(input);
  return StructureBuild{
      std::move(input),
      isUpdate ? addressOf(build.info.srcAccelerationStructure) : 0,
      build.info.dstAccelerationStructure->storage(),
      {build.info.scratchData.deviceAddress, isUpdate ? sizes.updateScratch : sizes.buildScratch}};
}

Status runAll(std::span<const Build> builds, Side side, Device& device) {
  std::vector<StructureBuild> batch;
  for (const Build& build : builds) batch.push_back(RL_TRY(describe(build, side, device.structures())));
  return device.structures().build(batch);
}

std::vector<Build> buildsOf(std::span<const BuildInfo> infos, const Range* const* ranges) {
  std::vector<Build> builds(infos.begin(), infos.end());
  for (size_t i = 0; i < builds.size(); ++i) builds[i].readRanges(ranges[i], sizeof(Range));
  return builds;
}

}  // namespace

void vkGetAccelerationStructureBuildSizesKHR(VkDevice device, VkAccelerationStructureBuildTypeKHR,
                                             const BuildInfo* info, const uint32_t* counts,
                                             VkAccelerationStructureBuildSizesInfoKHR* result) {
  // This call has no result. If memory runs out in it, the application's next allocation fails instead.
  constexpr VkDeviceSize kUnobtainable = VkDeviceSize{1} << 60;
  result->accelerationStructureSize = result->buildScratchSize = result->updateScratchSize = kUnobtainable;
  // Without counts the conversion looks at no format, so it cannot fail.
  bvh::BuildInput input = *inputOf(Build(*info), Side::Queue);
  for (bvh::Geometry& geometry : input.geometries) geometry.count = *counts++;
  const bvh::Sizes sizes = device->backEnd().structures().sizesOf(input);
  // Applications make a buffer of each size, and no buffer may be empty.
  result->accelerationStructureSize = sizes.storage;
  result->buildScratchSize = std::max<size_t>(sizes.buildScratch, 1);
  result->updateScratchSize = std::max<size_t>(sizes.updateScratch, 1);
}

void vkCmdBuildAccelerationStructuresKHR(VkCommandBuffer commands, uint32_t count, const BuildInfo* infos,
                                         const Range* const* ranges) {
  commands->record([commands, builds = buildsOf({infos, count}, ranges)] {
    return runAll(builds, Side::Queue, commands->backEnd());
  });
}

void vkCmdBuildAccelerationStructuresIndirectKHR(VkCommandBuffer commands, uint32_t count,
                                                 const BuildInfo* infos,
                                                 const VkDeviceAddress* rangeAddresses,
                                                 const uint32_t* rangeStrides, const uint32_t* const*) {
  commands->record([commands, recorded = std::vector<Build>(infos, infos + count),
                    addresses = commands->keep(std::span(rangeAddresses, count)),
                    strides = commands->keep(std::span(rangeStrides, count))]() -> Status {
    std::vector<Build> builds = recorded;
    for (size_t i = 0; i < builds.size(); ++i)
      RL_TRY(builds[i].downloadRanges(commands->transfers(), addresses[i], strides[i]));
    return runAll(builds, Side::Queue, commands->backEnd());
  });
}

VkResult vkBuildAccelerationStructuresKHR(VkDevice device, VkDeferredOperationKHR operation, uint32_t count,
                                          const BuildInfo* infos, const Range* const* ranges) {
  if (Status allowed = checkHostCommands(device->backEnd()); !allowed) return report(allowed);
  return runOrDefer(operation, [device, builds = buildsOf({infos, count}, ranges)] {
    return report(runAll(builds, Side::Host, device->backEnd()));
  });
}

}  // namespace rl::vulkan
