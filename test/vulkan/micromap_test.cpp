// VK_EXT_opacity_micromap's objects and commands. test/bvh has the look-up itself.
#include "vulkan/structures.h"

namespace rl::test {
namespace {

// Each probe meets the first microtriangle of level 1, which is opaque in entry 1 alone.
constexpr VkMicromapTriangleEXT kEntries[] = {{0, 1, VK_OPACITY_MICROMAP_FORMAT_2_STATE_EXT},
                                              {1, 1, VK_OPACITY_MICROMAP_FORMAT_2_STATE_EXT},
                                              {0, 1, VK_OPACITY_MICROMAP_FORMAT_2_STATE_EXT}};
constexpr VkMicromapUsageEXT kUsage{3, 1, VK_OPACITY_MICROMAP_FORMAT_2_STATE_EXT};

class Micromaps : public Structures {
 protected:
  void SetUp() override {
    if (isDiscrete()) GTEST_SKIP() << "only the CPU has micromaps";
    info.data.deviceAddress = upload<uint8_t>({0b1100, 0b0011}).address;
    info.triangleArray.deviceAddress = upload(std::vector(kEntries, std::end(kEntries))).address;
    EXT(vkGetMicromapBuildSizesEXT)(device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_HOST_OR_DEVICE_KHR, &info,
                                    &sizes);
    info.scratchData.deviceAddress = buffer(sizes.buildScratchSize).address;
    info.dstMicromap = micromap(sizes.micromapSize);
  }

  VkMicromapEXT micromap(VkDeviceSize size) {
    return make(
        EXT(vkCreateMicromapEXT), EXT(vkDestroyMicromapEXT),
        {VK_STRUCTURE_TYPE_MICROMAP_CREATE_INFO_EXT, nullptr, 0, buffer(256 + size).handle, 256, size});
  }

  // Destroys the micromap before it traces.
  void expectToWork(VkMicromapEXT map) {
    const auto kOpaque = uint16_t(VK_OPACITY_MICROMAP_SPECIAL_INDEX_FULLY_OPAQUE_EXT);
    VkAccelerationStructureTrianglesOpacityMicromapEXT direct{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_TRIANGLES_OPACITY_MICROMAP_EXT,
        .indexType = VK_INDEX_TYPE_NONE_KHR,
        .usageCountsCount = 1,
        .pUsageCounts = &kUsage,
        .micromap = map};
    auto indexed = direct;
    indexed.indexType = VK_INDEX_TYPE_UINT16;
    indexed.indexBuffer.deviceAddress = upload<uint16_t>({1, 9, 0, 9, kOpaque, 9}).address;
    indexed.indexStride = 4;
    indexed.baseTriangle = 1;
    std::vector geometries{triangles({0, 1, 2}), triangles({3}), triangles({4, 5, 6})};
    geometries[0].triangles().pNext = &direct;
    geometries[2].triangles().pNext = &indexed;
    const Structure top = topOf(build(kBottom, geometries));
    ASSERT_TRUE(sizes.discardable);
    destroy(map);
    EXPECT_EQ(probe(top),
              (Hits{{{}, {100, 0, 0, 1}, {}, {100, 0, 1, 0}, {}, {100, 0, 2, 1}, {100, 0, 2, 2}}}));
  }

  VkMicromapBuildInfoEXT info{.sType = VK_STRUCTURE_TYPE_MICROMAP_BUILD_INFO_EXT,
                              .flags = VK_BUILD_MICROMAP_ALLOW_COMPACTION_BIT_EXT,
                              .usageCountsCount = 1,
                              .pUsageCounts = &kUsage,
                              .triangleArrayStride = sizeof kEntries[0]};
  VkMicromapBuildSizesInfoEXT sizes{VK_STRUCTURE_TYPE_MICROMAP_BUILD_SIZES_INFO_EXT};
};

TEST_F(Micromaps, AreBuiltAndCompactedOnAQueue) {
  VkQueryPool pool = queryPool(VK_QUERY_TYPE_MICROMAP_COMPACTED_SIZE_EXT, 1);
  run([&](VkCommandBuffer commands) {
    vkCmdResetQueryPool(commands, pool, 0, 1);
    EXT(vkCmdBuildMicromapsEXT)(commands, 1, &info);
    barrier(commands);
    EXT(vkCmdWriteMicromapsPropertiesEXT)(commands, 1, &info.dstMicromap,
                                          VK_QUERY_TYPE_MICROMAP_COMPACTED_SIZE_EXT, pool, 0);
  });
  tolerate("UNASSIGNED-CoreValidation-DrawState-InvalidQuery");  // the layer does not see that write
  uint64_t size = 0;
  CHECK_VK(
      vkGetQueryPoolResults(device, pool, 0, 1, sizeof size, &size, sizeof size, VK_QUERY_RESULT_64_BIT));
  const VkCopyMicromapInfoEXT copy{VK_STRUCTURE_TYPE_COPY_MICROMAP_INFO_EXT, nullptr, info.dstMicromap,
                                   micromap(size), VK_COPY_MICROMAP_MODE_COMPACT_EXT};
  run([&](VkCommandBuffer commands) { EXT(vkCmdCopyMicromapEXT)(commands, &copy); });
  expectToWork(copy.dst);
}

TEST_F(Micromaps, AreBuiltAndSerialisedOnTheHost) {
  CHECK_VK(deferred(
      [&](VkDeferredOperationKHR later) { return EXT(vkBuildMicromapsEXT)(device, later, 1, &info); }));
  uint64_t size = 0;
  CHECK_VK(EXT(vkWriteMicromapsPropertiesEXT)(device, 1, &info.dstMicromap,
                                              VK_QUERY_TYPE_MICROMAP_SERIALIZATION_SIZE_EXT, sizeof size,
                                              &size, sizeof size));
  std::vector<uint8_t> data(size);
  const VkCopyMicromapToMemoryInfoEXT save{VK_STRUCTURE_TYPE_COPY_MICROMAP_TO_MEMORY_INFO_EXT,
                                           nullptr,
                                           info.dstMicromap,
                                           {.hostAddress = data.data()},
                                           VK_COPY_MICROMAP_MODE_SERIALIZE_EXT};
  CHECK_VK(EXT(vkCopyMicromapToMemoryEXT)(device, VK_NULL_HANDLE, &save));
  const VkCopyMemoryToMicromapInfoEXT load{VK_STRUCTURE_TYPE_COPY_MEMORY_TO_MICROMAP_INFO_EXT,
                                           nullptr,
                                           {upload(data).address},
                                           micromap(sizes.micromapSize),
                                           VK_COPY_MICROMAP_MODE_DESERIALIZE_EXT};
  run([&](VkCommandBuffer commands) { EXT(vkCmdCopyMemoryToMicromapEXT)(commands, &load); });
  expectToWork(load.dst);

  auto isCompatible = [&] {
    const VkMicromapVersionInfoEXT version{VK_STRUCTURE_TYPE_MICROMAP_VERSION_INFO_EXT, nullptr, data.data()};
    VkAccelerationStructureCompatibilityKHR result;
    EXT(vkGetDeviceMicromapCompatibilityEXT)(device, &version, &result);
    return result == VK_ACCELERATION_STRUCTURE_COMPATIBILITY_COMPATIBLE_KHR;
  };
  EXPECT_TRUE(isCompatible());
  ++data[0];
  EXPECT_FALSE(isCompatible());
}

}  // namespace
}  // namespace rl::test
