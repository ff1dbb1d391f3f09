// Building and copying acceleration structures, as ray queries then see them.
#include <cmath>

#include "vulkan/structures.h"

namespace rl::test {
namespace {

using Range = VkAccelerationStructureBuildRangeInfoKHR;

constexpr Hit kMiss{};

TEST_F(Structures, InactivePrimitivesAndInstancesKeepTheirIndices) {
  const Structure mesh = build(kBottom, {triangles({NAN, 0}), triangles({1, NAN, 2}, 1)});
  const Structure solids = build(kBottom, {boxes({NAN, 0})});
  const Structure top =
      build(kTop, {instances({place(0), place(mesh.address), place(0), place(solids.address, 4)})});
  EXPECT_EQ(probe(top), (Hits{{{100, 1, 0, 1}, {200, 1, 1, 0}, {200, 1, 1, 2}, kMiss, {50, 3, 0, 1}}}));
}

TEST_F(Structures, EmptyLevelsAreMissedAndHideNothing) {
  Geometry none = triangles({0});
  none.range.primitiveCount = 0;
  const Structure hollow = build(kBottom, {none}), mesh = build(kBottom, {none, triangles({0})});
  EXPECT_EQ(probe(build(kTop, {instances({place(hollow.address), place(mesh.address, 1)})})),
            (Hits{{kMiss, {100, 1, 1, 0}}}));
  EXPECT_EQ(probe(build(kTop, {instances({})})), Hits{});
}

TEST_F(Structures, ManyCoincidentPrimitivesBuild) {
  std::vector<float> cells(100'000, 0);
  cells[77'777] = 1;
  const Hits hits = probe(topOf(build(kBottom, {triangles(cells)})));
  EXPECT_EQ(hits[0].distance, 100u);
  EXPECT_EQ(hits[1], (Hit{100, 0, 0, 77'777}));
}

TEST_F(Structures, ManyPrimitivesInGeometricProgressionBuild) {
  std::vector<float> cells(100'000);
  for (size_t i = 0; i < cells.size(); ++i) cells[i] = -2 * std::pow(1.0007, i);
  cells[0] = 3;
  EXPECT_EQ(probe(topOf(build(kBottom, {boxes(cells)}))), (Hits{{kMiss, kMiss, kMiss, {50}}}));
}

TEST_F(Structures, OneCommandBuildsManyFromArraysOfPointers) {
  std::vector<Build> builds;
  std::vector<VkAccelerationStructureBuildGeometryInfoKHR> infos;
  std::vector<const Range*> ranges;
  std::array<const VkAccelerationStructureGeometryKHR*, 8> geometries;
  std::vector<VkDeviceAddress> placed{0, 0};
  Hits expected;
  for (uint32_t i = 0; i < expected.size(); ++i) {
    const Build& next = builds.emplace_back(prepare(kBottom, {triangles({0}, i)}));
    geometries[i] = std::exchange(infos.emplace_back(next.info).pGeometries, nullptr);
    infos.back().ppGeometries = &geometries[i];
    ranges.push_back(next.ranges.data());
    placed.push_back(upload(std::vector{place(next.target.address, i)}).address);
    expected[i] = {100 * (i + 1), i};
  }
  VkCommandBuffer all = record([&](VkCommandBuffer commands) {
    EXT(vkCmdBuildAccelerationStructuresKHR)(commands, infos.size(), infos.data(), ranges.data());
  });
  builds.clear();  // recording has copied them
  CHECK_VK(wait(submit(all)));

  Geometry pointers = instances({});
  pointers.info.geometry.instances.arrayOfPointers = VK_TRUE;
  pointers.info.geometry.instances.data.deviceAddress = upload(placed).address;
  pointers.range = {.primitiveCount = 8, .primitiveOffset = 16};
  EXPECT_EQ(probe(build(kTop, {pointers})), expected);
}

TEST_F(Structures, OffsetsIndicesAndTransformsApply) {
  Geometry plain = triangles({7, 7, 0}), narrow = triangles({7, 1, 2}), wide = triangles({7, 0});
  plain.range = {.primitiveCount = 1, .primitiveOffset = 36, .firstVertex = 3};
  narrow.triangles().indexType = VK_INDEX_TYPE_UINT16;
  narrow.triangles().indexData.deviceAddress = upload<uint16_t>({9, 3, 4, 5, 0, 1, 2}).address;
  narrow.range = {.primitiveCount = 2, .primitiveOffset = 2, .firstVertex = 3};
  wide.triangles().indexType = VK_INDEX_TYPE_UINT32;
  wide.triangles().indexData.deviceAddress = upload({0, 5, 3, 4}).address;
  wide.triangles().transformData.deviceAddress =
      upload<float>({9, 9, 9, 9, 1, 0, 0, 3, 0, 1, 0, 0, 0, 0, 1, 2}).address;
  wide.range = {.primitiveCount = 1, .primitiveOffset = 4, .transformOffset = 16};
  EXPECT_EQ(probe(topOf(build(kBottom, {plain, narrow, wide}))),
            (Hits{{{100, 0, 0, 0}, {100, 0, 1, 1}, {100, 0, 1, 0}, {300, 0, 2, 0}}}));

  Geometry spaced = boxes({7, 1, 7, 3});
  spaced.info.geometry.aabbs.stride = 48;
  spaced.range = {.primitiveCount = 2, .primitiveOffset = 24};
  EXPECT_EQ(probe(topOf(build(kBottom, {spaced}))), (Hits{{kMiss, {50, 0, 0, 0}, kMiss, {50, 0, 0, 1}}}));
}

TEST_F(Structures, EveryVertexFormatIsRead) {
  struct Family {
    std::array<VkFormat, 3> formats;  // with two, three and four components
    uint32_t bits;
    uint64_t one;
  };
  const Family families[] = {
      {{VK_FORMAT_R64G64_SFLOAT, VK_FORMAT_R64G64B64_SFLOAT, VK_FORMAT_R64G64B64A64_SFLOAT},
       64,
       0x3ff0000000000000},
      {{VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT}, 32, 0x3f800000},
      {{VK_FORMAT_R16G16_SFLOAT, VK_FORMAT_R16G16B16_SFLOAT, VK_FORMAT_R16G16B16A16_SFLOAT}, 16, 0x3c00},
      {{VK_FORMAT_R16G16_SNORM, VK_FORMAT_R16G16B16_SNORM, VK_FORMAT_R16G16B16A16_SNORM}, 16, 0x7fff},
      {{VK_FORMAT_R16G16_UNORM, VK_FORMAT_R16G16B16_UNORM, VK_FORMAT_R16G16B16A16_UNORM}, 16, 0xffff},
      {{VK_FORMAT_R8G8_SNORM, VK_FORMAT_R8G8B8_SNORM, VK_FORMAT_R8G8B8A8_SNORM}, 8, 0x7f},
      {{VK_FORMAT_R8G8_UNORM, VK_FORMAT_R8G8B8_UNORM, VK_FORMAT_R8G8B8A8_UNORM}, 8, 0xff},
      {{VK_FORMAT_UNDEFINED, VK_FORMAT_UNDEFINED, VK_FORMAT_A2B10G10R10_UNORM_PACK32}, 10, 0x3ff}};
  for (const auto& [formats, bits, one] : families) {
    std::vector<std::array<uint64_t, 4>> vertices(3);
    const std::vector<float> coordinates = corners({0}, 1);
    for (uint32_t i = 0; i < coordinates.size(); ++i)
      if (coordinates[i] != 0) vertices[i / 3][i % 3 * bits / 64] |= one << (i % 3 * bits % 64);
    for (VkFormat format : formats) {
      if (format == VK_FORMAT_UNDEFINED) continue;
      Geometry geometry = triangles({0});
      geometry.triangles().vertexFormat = format;
      geometry.triangles().vertexData.deviceAddress = upload(vertices).address;
      geometry.triangles().vertexStride = sizeof vertices[0];
      EXPECT_EQ(probe(topOf(build(kBottom, {geometry}))), (Hits{{{format == formats[0] ? 100u : 200u}}}))
          << format;
    }
  }
}

TEST_F(Structures, AnIndirectBuildReadsItsRangesWhenItRuns) {
  const Build bottom = prepare(kBottom, {triangles({0, 1}), triangles({2, 3})});
  const Buffer ranges = zeros(12);
  VkCommandBuffer indirect = record([&](VkCommandBuffer commands) {
    const uint32_t stride = 32, *most = bottom.counts.data();
    EXT(vkCmdBuildAccelerationStructuresIndirectKHR)(commands, 1, &bottom.info, &ranges.address, &stride,
                                                     &most);
  });
  const Range late[] = {{1}, {}, {.primitiveCount = 1, .firstVertex = 3}};
  std::memcpy(ranges.data, late, sizeof late);
  CHECK_VK(wait(submit(indirect)));
  EXPECT_EQ(probe(topOf(bottom.target)), (Hits{{{100}, kMiss, kMiss, {100, 0, 1, 0}}}));
}

TEST_F(Structures, ADescriptorOfOneMayBeWrittenAfterItIsBound) {
  sceneLayout = setLayout(
      {{0, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, 1, VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT}});
  VkDescriptorSet set = allocateSet(sceneLayout);
  const Program program = compute("probe.comp", {sceneLayout});
  const Buffer results = buffer(sizeof(Hits));
  VkCommandBuffer reader = record([&](VkCommandBuffer commands) {
    bind(commands, program, {results.address}, set);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  VkDescriptorSet source = setWith(topOf(build(kBottom, {triangles({1})})));
  const VkCopyDescriptorSet copy{VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, nullptr, source, 0, 0, set, 0, 0, 1};
  vkUpdateDescriptorSets(device, 0, nullptr, 1, &copy);
  CHECK_VK(wait(submit(reader)));
  EXPECT_EQ(results.read<Hits>()[0], (Hits{{kMiss, {100}}}));
}

TEST_F(Structures, UpdatesMoveThingsInPlaceOrIntoAnotherStructure) {
  auto updated = [&](Build next, const Structure& source, bool inPlace) {
    next.info.mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR;
    next.info.srcAccelerationStructure = source.handle;
    if (inPlace) next.info.dstAccelerationStructure = source.handle;
    execute(next);
    return inPlace ? source : next.target;
  };
  const Structure original = build(kBottom, {triangles({1000, 0})});
  const Structure moved = updated(prepare(kBottom, {triangles({2, 1}, 1)}), original, false);
  const Structure top = topOf(original);
  EXPECT_EQ(probe(top), (Hits{{{100, 0, 0, 1}}}));
  updated(prepare(kTop, {instances({place(moved.address, 1)})}), top, true);
  EXPECT_EQ(probe(top), (Hits{{kMiss, kMiss, {200, 0, 0, 1}, {200, 0, 0, 0}}}));
}

TEST_F(Structures, AnUpdateRevealsWhatWasDegenerate) {
  auto update = [&](Build next, const Structure& target) {
    next.info.mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR;
    next.info.srcAccelerationStructure = next.info.dstAccelerationStructure = target.handle;
    execute(next);
  };
  Geometry points = triangles({0, 1}), specks = boxes({2});
  points.triangles().vertexData.deviceAddress = specks.info.geometry.aabbs.data.deviceAddress =
      zeros(18).address;
  const Structure mesh = build(kBottom, {points}), solid = build(kBottom, {specks});
  const Structure hollow = build(kBottom, {triangles({NAN})});
  VkAccelerationStructureInstanceKHR flat = place(mesh.address), masked = place(mesh.address, 6);
  flat.transform = {};
  masked.mask = 0;
  const Structure top = build(kTop, {instances({place(solid.address), place(hollow.address), flat, masked})});
  EXPECT_EQ(probe(top), Hits{});

  update(prepare(kBottom, {triangles({0, 1})}), mesh);
  update(prepare(kBottom, {boxes({2})}), solid);
  update(prepare(kTop, {instances({place(solid.address), place(mesh.address), place(mesh.address, 3),
                                   place(mesh.address, 6)})}),
         top);
  EXPECT_EQ(
      probe(top),
      (Hits{{{100, 1}, {100, 1, 0, 1}, {50}, {100, 2}, {100, 2, 0, 1}, kMiss, {100, 3}, {100, 3, 0, 1}}}));
}

class Copies : public Structures {
 protected:
  uint64_t property(const Structure& of, VkQueryType type) {
    VkQueryPool pool = queryPool(type, 2);
    run([&](VkCommandBuffer commands) {
      EXT(vkCmdWriteAccelerationStructuresPropertiesKHR)(commands, 1, &of.handle, type, pool, 1);
    });
    uint64_t value = 0;
    CHECK_VK(vkGetQueryPoolResults(device, pool, 1, 1, 8, &value, 8,
                                   VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    return value;
  }

  void scrap(const Structure& structure) {
    destroy(structure.handle);
    std::memset(structure.storage.data, 0xff, structure.storage.size);
  }

  Buffer serialise(const Structure& source) {
    const Buffer data = buffer(property(source, VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SERIALIZATION_SIZE_KHR));
    const VkCopyAccelerationStructureToMemoryInfoKHR info{
        VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_TO_MEMORY_INFO_KHR,
        nullptr,
        source.handle,
        {data.address},
        VK_COPY_ACCELERATION_STRUCTURE_MODE_SERIALIZE_KHR};
    run([&](VkCommandBuffer commands) { EXT(vkCmdCopyAccelerationStructureToMemoryKHR)(commands, &info); });
    scrap(source);
    return data;
  }

  static VkCopyMemoryToAccelerationStructureInfoKHR restoration(const Buffer& data, const Structure& target) {
    return {VK_STRUCTURE_TYPE_COPY_MEMORY_TO_ACCELERATION_STRUCTURE_INFO_KHR,
            nullptr,
            {data.address},
            target.handle,
            VK_COPY_ACCELERATION_STRUCTURE_MODE_DESERIALIZE_KHR};
  }

  // Words of the serialised header, after its two UUIDs.
  enum { kSerialisedSize = 4, kRestoredSize, kReferenceCount, kReferences };
};

TEST_F(Copies, CompactedAndClonedStructuresWorkAlone) {
  auto copy = [&](const Structure& source, VkAccelerationStructureTypeKHR type,
                  VkCopyAccelerationStructureModeKHR mode, VkDeviceSize size) {
    const Structure target = structure(type, size);
    const VkCopyAccelerationStructureInfoKHR info{VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_INFO_KHR,
                                                  nullptr, source.handle, target.handle, mode};
    run([&](VkCommandBuffer commands) { EXT(vkCmdCopyAccelerationStructureKHR)(commands, &info); });
    scrap(source);
    return target;
  };
  std::vector<float> cells(500);
  for (size_t i = 0; i < cells.size(); ++i) cells[i] = 1.f - i;
  const Structure roomy = build(kBottom, {triangles(cells)});
  const uint64_t size = property(roomy, VK_QUERY_TYPE_ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR);
  EXPECT_LT(size, roomy.storage.size);
  const Structure compact = copy(roomy, kBottom, VK_COPY_ACCELERATION_STRUCTURE_MODE_COMPACT_KHR, size);
  EXPECT_EQ(property(compact, VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SIZE_KHR), size);
  const Structure top = topOf(compact);
  EXPECT_EQ(probe(copy(top, kTop, VK_COPY_ACCELERATION_STRUCTURE_MODE_CLONE_KHR, top.storage.size)),
            (Hits{{{100, 0, 0, 1}, {100, 0, 0, 0}}}));
}

TEST_F(Copies, ARestoredTopLevelFollowsPatchedAddresses) {
  const Structure bottom = build(kBottom, {triangles({0})});
  const Structure top = build(kTop, {instances({place(bottom.address, 1), place(bottom.address, 2)})});
  EXPECT_EQ(property(top, VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SERIALIZATION_BOTTOM_LEVEL_POINTERS_KHR), 2u);
  const Buffer topData = serialise(top), bottomData = serialise(bottom);

  VkPhysicalDeviceIDProperties ids{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &ids};
  vkGetPhysicalDeviceProperties2(physical, &properties);
  EXPECT_EQ(std::memcmp(topData.data, ids.driverUUID, VK_UUID_SIZE), 0);
  auto* header = reinterpret_cast<uint64_t*>(topData.data);
  EXPECT_EQ(header[kSerialisedSize], topData.size);
  EXPECT_THAT(std::vector(header + kReferenceCount, header + kReferences + 2),
              ElementsAre(2, bottom.address, bottom.address));

  const Structure newBottom = structure(kBottom, bottomData.read<uint64_t>()[kRestoredSize]);
  const Structure newTop = structure(kTop, header[kRestoredSize]);
  header[kReferences] = header[kReferences + 1] = newBottom.address;
  for (const auto& info : {restoration(topData, newTop), restoration(bottomData, newBottom)})
    run([&](VkCommandBuffer commands) { EXT(vkCmdCopyMemoryToAccelerationStructureKHR)(commands, &info); });
  EXPECT_EQ(probe(newTop), (Hits{{kMiss, {100, 0}, {100, 1}}}));
}

TEST_F(Copies, DataFromAnotherBuildOfTheDriverIsRefused) {
  const Buffer data = serialise(build(kBottom, {triangles({0})}));
  auto compatibility = [&] {
    const VkAccelerationStructureVersionInfoKHR info{
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_VERSION_INFO_KHR, nullptr,
        reinterpret_cast<uint8_t*>(data.data)};
    VkAccelerationStructureCompatibilityKHR result;
    EXT(vkGetDeviceAccelerationStructureCompatibilityKHR)(device, &info, &result);
    return result;
  };
  EXPECT_EQ(compatibility(), VK_ACCELERATION_STRUCTURE_COMPATIBILITY_COMPATIBLE_KHR);
  data.data[3] ^= std::byte{1};
  EXPECT_EQ(compatibility(), VK_ACCELERATION_STRUCTURE_COMPATIBILITY_INCOMPATIBLE_KHR);
  const auto info = restoration(data, structure(kBottom, data.size));
  tolerate("VUID-vkDestroyAccelerationStructureKHR-accelerationStructure-02442");
  VkCommandBuffer restore = record(
      [&](VkCommandBuffer commands) { EXT(vkCmdCopyMemoryToAccelerationStructureKHR)(commands, &info); });
  expectLoss(restore, "serialised");
}

// The harness's device addresses are host addresses too.
TEST_F(Copies, TheHostBuildsAndCopiesAtOnceOrDeferred) {
  VkPhysicalDeviceAccelerationStructureFeaturesKHR offered{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &offered};
  vkGetPhysicalDeviceFeatures2(physical, &features);
  ASSERT_EQ(offered.accelerationStructureHostCommands, !isDiscrete());
  if (isDiscrete()) GTEST_SKIP() << "a GPU has no host commands";

  auto buildOnHost = [&](VkDeferredOperationKHR operation, const Build& build) {
    const Range* ranges = build.ranges.data();
    return EXT(vkBuildAccelerationStructuresKHR)(device, operation, 1, &build.info, &ranges);
  };
  const Build bottom = prepare(kBottom, {triangles({1})});
  CHECK_VK(deferred([&](VkDeferredOperationKHR operation) { return buildOnHost(operation, bottom); }));

  uint64_t size = 0;
  CHECK_VK(EXT(vkWriteAccelerationStructuresPropertiesKHR)(
      device, 1, &bottom.target.handle, VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SERIALIZATION_SIZE_KHR, 8, &size,
      8));
  const Buffer data = buffer(size);
  const VkCopyAccelerationStructureToMemoryInfoKHR save{
      VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_TO_MEMORY_INFO_KHR,
      nullptr,
      bottom.target.handle,
      {.hostAddress = data.data},
      VK_COPY_ACCELERATION_STRUCTURE_MODE_SERIALIZE_KHR};
  CHECK_VK(EXT(vkCopyAccelerationStructureToMemoryKHR)(device, VK_NULL_HANDLE, &save));
  const Structure restored = structure(kBottom, size), clone = structure(kBottom, size);
  const auto load = restoration(data, restored);
  CHECK_VK(deferred(
      [&](auto operation) { return EXT(vkCopyMemoryToAccelerationStructureKHR)(device, operation, &load); }));
  const VkCopyAccelerationStructureInfoKHR copy{VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_INFO_KHR,
                                                nullptr, restored.handle, clone.handle};
  CHECK_VK(EXT(vkCopyAccelerationStructureKHR)(device, VK_NULL_HANDLE, &copy));

  const Build top = prepare(kTop, {instances({place(0), place(reinterpret_cast<uint64_t>(clone.handle))})});
  CHECK_VK(buildOnHost(VK_NULL_HANDLE, top));
  EXPECT_EQ(probe(top.target), (Hits{{kMiss, {100, 1}}}));
}

}  // namespace
}  // namespace rl::test
