#include "vulkan/structures.h"

namespace rl::test {
namespace {

constexpr uint8_t kRubbish = 0xa5;
constexpr size_t kGuardSize = 256;

Geometry geometryOf(VkGeometryTypeKHR type, VkAccelerationStructureGeometryDataKHR data, size_t count) {
  return {{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, nullptr, type, data,
           VK_GEOMETRY_OPAQUE_BIT_KHR},
          {uint32_t(count)}};
}

}  // namespace

Structures::~Structures() {
  for (const Buffer& memory : guarded_)
    EXPECT_THAT(std::vector(memory.data + memory.size - kGuardSize, memory.data + memory.size),
                Each(std::byte{kRubbish}));
}

Buffer Structures::guarded(VkDeviceSize size) {
  return guarded_.emplace_back(buffer(size + kGuardSize, kRubbish));
}

std::vector<float> Structures::corners(const std::vector<float>& cells, float z) {
  std::vector<float> coordinates;
  for (float x : cells) coordinates.insert(coordinates.end(), {x, 0, z, x + 1, 0, z, x, 1, z});
  return coordinates;
}

VkAccelerationStructureInstanceKHR Structures::place(uint64_t reference, float cell) {
  return {.transform = {{{1, 0, 0, cell}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
          .mask = 0xff,
          .accelerationStructureReference = reference};
}

Geometry Structures::triangles(const std::vector<float>& cells, float z) {
  return geometryOf(VK_GEOMETRY_TYPE_TRIANGLES_KHR,
                    {.triangles = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                                   nullptr,
                                   VK_FORMAT_R32G32B32_SFLOAT,
                                   {upload(corners(cells, z)).address},
                                   12,
                                   uint32_t(3 * cells.size() - 1),
                                   VK_INDEX_TYPE_NONE_KHR}},
                    cells.size());
}

Geometry Structures::boxes(const std::vector<float>& cells) {
  std::vector<VkAabbPositionsKHR> bounds(cells.size());
  std::ranges::transform(cells, bounds.begin(),
                         [](float x) { return VkAabbPositionsKHR{x, 0, -0.75, x + 1, 1, 0}; });
  return geometryOf(VK_GEOMETRY_TYPE_AABBS_KHR,
                    {.aabbs = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                               nullptr,
                               {upload(bounds).address},
                               sizeof bounds[0]}},
                    cells.size());
}

Geometry Structures::instances(const std::vector<VkAccelerationStructureInstanceKHR>& placed) {
  return geometryOf(VK_GEOMETRY_TYPE_INSTANCES_KHR,
                    {.instances = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                                   nullptr,
                                   VK_FALSE,
                                   {placed.empty() ? 0 : upload(placed).address}}},
                    placed.size());
}

Structure Structures::structure(VkAccelerationStructureTypeKHR type, VkDeviceSize size) {
  constexpr VkDeviceSize kOffset = 256;
  const Buffer storage = guarded(kOffset + size);
  VkAccelerationStructureKHR handle =
      make(EXT(vkCreateAccelerationStructureKHR), EXT(vkDestroyAccelerationStructureKHR),
           {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR, nullptr, 0, storage.handle, kOffset,
            size, type});
  const VkAccelerationStructureDeviceAddressInfoKHR info{
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, nullptr, handle};
  return {handle,
          EXT(vkGetAccelerationStructureDeviceAddressKHR)(device, &info),
          {storage.handle, storage.address + kOffset, storage.data + kOffset, size}};
}

Build Structures::prepare(VkAccelerationStructureTypeKHR type, const std::vector<Geometry>& geometries) {
  Build build;
  for (const Geometry& geometry : geometries) {
    build.geometries.push_back(geometry.info);
    build.ranges.push_back(geometry.range);
    build.counts.push_back(geometry.range.primitiveCount);
  }
  build.info = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
                .type = type,
                .flags = VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR |
                         VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_COMPACTION_BIT_KHR,
                .geometryCount = uint32_t(geometries.size()),
                .pGeometries = build.geometries.data()};
  VkAccelerationStructureBuildSizesInfoKHR sizes{
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
  EXT(vkGetAccelerationStructureBuildSizesKHR)(device,
                                               VK_ACCELERATION_STRUCTURE_BUILD_TYPE_HOST_OR_DEVICE_KHR,
                                               &build.info, build.counts.data(), &sizes);
  build.target = structure(type, sizes.accelerationStructureSize);
  build.info.dstAccelerationStructure = build.target.handle;
  build.info.scratchData.deviceAddress =
      guarded(std::max(sizes.buildScratchSize, sizes.updateScratchSize)).address;
  return build;
}

void Structures::execute(const Build& build) {
  const VkAccelerationStructureBuildRangeInfoKHR* ranges = build.ranges.data();
  run([&](VkCommandBuffer commands) {
    EXT(vkCmdBuildAccelerationStructuresKHR)(commands, 1, &build.info, &ranges);
  });
}

Structure Structures::build(VkAccelerationStructureTypeKHR type, const std::vector<Geometry>& geometries) {
  const Build prepared = prepare(type, geometries);
  execute(prepared);
  return prepared.target;
}

VkDescriptorSet Structures::setWith(const Structure& top) {
  const VkWriteDescriptorSetAccelerationStructureKHR source{
      VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, nullptr, 1, &top.handle};
  VkDescriptorSet set = allocateSet(sceneLayout);
  update(set, {.pNext = &source,
               .descriptorCount = 1,
               .descriptorType = VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR});
  return set;
}

void Structures::compileProbe() {
  if (!prober_) prober_ = compute("probe.comp", {sceneLayout});
}

Hits Structures::probe(const Structure& top) {
  compileProbe();
  const Buffer results = buffer(sizeof(Hits));
  dispatch(*prober_, {results.address}, setWith(top));
  return results.read<Hits>()[0];
}

}  // namespace rl::test
