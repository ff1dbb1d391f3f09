// The API of ray-tracing pipelines: libraries, launches, stack sizes and deferred compilation.
#include "vulkan/ray_pipeline.h"

#include <deque>

#include "vulkan/checking.h"

namespace rl::test {
namespace {

using CheckedRayPipeline = Checked<RayPipeline>;

TEST_F(CheckedRayPipeline, AHandleIsGoodOnlyInItsPipelineAndInTwinsOfIt) {
  VkPipeline library =
      create({stage("record.rchit"), stage("box.rint")}, {VK_PIPELINE_CREATE_LIBRARY_BIT_KHR});
  auto link = [&] { return create({stage("trace.rgen"), stage("record.rmiss")}, {.libraries = {library}}); };
  VkPipeline linked = link();
  Tables tables = tablesOfWhole(link());
  EXPECT_THAT(resultsOf(linked, 3, threeRays(tables)), ElementsAre(20, 30, 10));
  tables.miss = table(create({stage("trace.rgen"), stage("record.rmiss")}, {}), {1});
  EXPECT_THAT(
      reportsOf([&] { EXPECT_THAT(resultsOf(linked, 3, threeRays(tables)), ElementsAre(20, 30, 0)); }),
      ElementsAre(isReport("bad-handle .*trace.rgen:14, .*", "no handle of a miss shader of this pipeline")));
  tables.miss.deviceAddress = buffer(64).address;
  EXPECT_THAT(resultsOf(linked, 3, threeRays(tables)), ElementsAre(20, 30, 0));
}

TEST_F(CheckedRayPipeline, ARecordWithNoValidHandleIsReportedAndTheDeviceLivesOn) {
  VkPipeline pipeline = whole({});
  Tables tables = tablesOfWhole(pipeline);
  EXPECT_THAT(resultsOf(pipeline, 3, threeRays(tables)), ElementsAre(20, 30, 10));
  tables.miss = table(pipeline, {2});
  EXPECT_THAT(
      reportsOf([&] { EXPECT_THAT(resultsOf(pipeline, 3, threeRays(tables)), ElementsAre(20, 30, 0)); }),
      ElementsAre(
          isReport(R"(bad-handle in the ray-generation shader at .*trace.rgen:14, launch ID \(2, 0, 0\))",
                   "miss record 0 holds no handle of a miss shader")));
  tables.rayGeneration.deviceAddress = buffer(64).address;
  EXPECT_THAT(reportsOf([&] { resultsOf(pipeline, 3, threeRays(tables)); }),
              ElementsAre(isReport("bad-handle in the ray-generation shader.*", "record 0 holds no handle")));
}

TEST_F(RayPipeline, CompilationCanBeDeferred) {
  VkPipeline pipeline = whole({.isDeferred = true});
  EXPECT_THAT(resultsOf(pipeline, 3, threeRays(tablesOfWhole(pipeline))), ElementsAre(20, 30, 10));
}

TEST_F(RayPipeline, LibrariesNestAreSharedAndMayGoAfterLinking) {
  const uint32_t bonus = 5;
  const VkSpecializationMapEntry entry{0, 0, 4};
  const VkSpecializationInfo constants{1, &entry, 4, &bonus};
  constexpr VkPipelineCreateFlags kLibrary = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
  VkPipeline hits = create({stage("record.rchit"), stage("box.rint")}, {kLibrary});
  VkPipeline misses = create({stage("record.rmiss", &constants)}, {kLibrary});
  VkPipeline both = create({}, {kLibrary, {hits, misses}});
  VkPipeline first = create({stage("trace.rgen")}, {.libraries = {both}});
  VkPipeline second = create({stage("trace.rgen"), stage("record.rmiss")}, {.libraries = {hits}});
  // The validation layer needs the libraries while it checks a request for handles.
  const Tables firstTables{table(first, {0}), table(first, {3}), table(first, {1, 2})};
  const Tables secondTables = tablesOfWhole(second);
  for (VkPipeline library : {hits, misses, both}) destroy(library);

  EXPECT_THAT(resultsOf(first, 3, threeRays(firstTables)), ElementsAre(10, 20, 35));
  destroy(first);
  EXPECT_THAT(resultsOf(second, 3, threeRays(secondTables)), ElementsAre(20, 30, 10));
}

TEST_F(RayPipeline, AGroupMayNameTheStagesOfALibrary) {
  const Stages stages{stage("record.rchit"), stage("box.rint")};
  VkPipeline library = create(stages, {VK_PIPELINE_CREATE_LIBRARY_BIT_KHR});
  auto borrowed = groupsOf(stages)[1];
  borrowed.closestHitShader = 2;
  borrowed.intersectionShader = 3;
  for (const auto& used : stages) destroy(used.module);
  VkPipeline pipeline = create({stage("trace.rgen"), stage("record.rmiss")},
                               {.libraries = {library}, .moreGroups = {borrowed}});
  EXPECT_THAT(resultsOf(pipeline, 3,
                        threeRays({table(pipeline, {0}), table(pipeline, {1}), table(pipeline, {3, 2})})),
              ElementsAre(30, 20, 10));
}

TEST_F(RayPipeline, IndirectLaunchesReadTheirArgumentsWhenTheyRun) {
  VkPipeline pipeline = whole({});
  const Tables t = tablesOfWhole(pipeline);
  const VkTraceRaysIndirectCommand2KHR all{t.rayGeneration.deviceAddress,
                                           t.rayGeneration.size,
                                           t.miss.deviceAddress,
                                           t.miss.size,
                                           t.miss.stride,
                                           t.hit.deviceAddress,
                                           t.hit.size,
                                           t.hit.stride,
                                           0,
                                           0,
                                           0,
                                           3,
                                           1,
                                           2};
  const Buffer arguments = buffer(sizeof all);
  auto launch = [&](bool readsTables) {
    std::memset(arguments.data, 0, arguments.size);
    return resultsOf(pipeline, 7, [&](VkCommandBuffer commands) {
      vkCmdUpdateBuffer(commands, arguments.handle, 0, sizeof all, &all);
      barrier(commands);
      if (readsTables)
        EXT(vkCmdTraceRaysIndirect2KHR)(commands, arguments.address);
      else
        EXT(vkCmdTraceRaysIndirectKHR)(commands, &t.rayGeneration, &t.miss, &t.hit, &t.callable,
                                       arguments.address + offsetof(VkTraceRaysIndirectCommand2KHR, width));
    });
  };
  EXPECT_THAT(launch(false), ElementsAre(20, 30, 10, 20, 30, 10, 0));
  EXPECT_THAT(launch(true), ElementsAre(20, 30, 10, 20, 30, 10, 0));
}

TEST_F(RayPipeline, RecordsMayLieTheLargestStrideApart) {
  VkPhysicalDeviceRayTracingPipelinePropertiesKHR limits{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &limits};
  vkGetPhysicalDeviceProperties2(physical, &properties);
  VkPipeline pipeline = whole({});
  Tables tables = tablesOfWhole(pipeline);
  tables.hit = table(pipeline, {2, 3}, limits.maxShaderGroupStride);
  EXPECT_THAT(resultsOf(pipeline, 3, threeRays(tables)), ElementsAre(20, 30, 10));
}

TEST_F(RayPipeline, ComputeBindingsLeaveRayTracingOnesAlone) {
  VkPipeline pipeline = whole({});
  const Recorder launch = threeRays(tablesOfWhole(pipeline));
  const Program other = compute("probe.comp", {sceneLayout});
  const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(Arguments)};
  VkPipelineLayout computeOnly =
      make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
           {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 0, nullptr, 1, &range});
  const Arguments elsewhere{zeros(3).address};
  VkDescriptorSet nothing = setWith(build(kTop, {instances({})}));
  EXPECT_THAT(resultsOf(pipeline, 3,
                        [&](VkCommandBuffer commands) {
                          vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, other.pipeline);
                          vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1,
                                                  &nothing, 0, nullptr);
                          vkCmdPushConstants(commands, computeOnly, range.stageFlags, 0, range.size,
                                             &elsewhere);
                          launch(commands);
                        }),
              ElementsAre(20, 30, 10));
}

TEST_F(RayPipeline, ReplayGivesTheCapturedHandlesOrFails) {
  constexpr VkPipelineCreateFlags kReplay =
      VK_PIPELINE_CREATE_RAY_TRACING_SHADER_GROUP_HANDLE_CAPTURE_REPLAY_BIT_KHR;
  VkPipeline original = whole({.flags = kReplay});
  std::array<Handle, 4> captured;
  CHECK_VK(EXT(vkGetRayTracingCaptureReplayShaderGroupHandlesKHR)(device, original, 0, 4, sizeof captured,
                                                                  &captured));
  const Recorder launch = threeRays(tablesOfWhole(original));
  const Words expected = resultsOf(original, 3, launch);
  EXPECT_THAT(expected, Each(testing::Gt(0)));
  EXPECT_EQ(resultsOf(whole({.flags = kReplay, .replayedHandles = captured.data()}), 3, launch), expected);

  std::swap(captured[1], captured[2]);
  auto replayOthers = [&] { whole({.flags = kReplay, .replayedHandles = captured.data()}); };
  const auto refusal = testing::EndsWith(std::to_string(VK_ERROR_INVALID_OPAQUE_CAPTURE_ADDRESS));
  EXPECT_THAT(
      printedBy([&] { EXPECT_THAT(replayOthers, testing::ThrowsMessage<std::runtime_error>(refusal)); }),
      IsOneErrorAbout("is replayed in another pipeline"));
}

TEST_F(RayPipeline, FlagsSkipTrianglesOrBoxes) {
  VkPipeline noTriangles = whole({VK_PIPELINE_CREATE_RAY_TRACING_SKIP_TRIANGLES_BIT_KHR});
  VkPipeline noBoxes = whole({VK_PIPELINE_CREATE_RAY_TRACING_SKIP_AABBS_BIT_KHR});
  EXPECT_THAT(resultsOf(noTriangles, 3, threeRays(tablesOfWhole(noTriangles))), ElementsAre(10, 30, 10));
  EXPECT_THAT(resultsOf(noBoxes, 3, threeRays(tablesOfWhole(noBoxes))), ElementsAre(20, 10, 10));
}

class IncomingFlags : public RayPipeline {
 protected:
  // With its flags as a constant.
  VkPipelineShaderStageCreateInfo tracing(uint32_t flags) {
    static constexpr VkSpecializationMapEntry kEntry{0, 0, sizeof flags};
    return stage("trace.rgen",
                 &constants_.emplace_back(1, &kEntry, sizeof flags, &flags_.emplace_back(flags)));
  }

  // What the miss shader reads for the ray that meets nothing.
  uint32_t flagsSeen(VkPipeline pipeline, uint32_t rayGeneration, uint32_t miss) {
    const Buffer nullRecords = zeros(32);
    const Tables tables{table(pipeline, {rayGeneration}),
                        table(pipeline, {miss}),
                        {nullRecords.address, 64, nullRecords.size}};
    return resultsOf(pipeline, 3, threeRays(tables)).back();
  }

  static constexpr uint32_t kOpaque = 1, kFirstHit = 4;

 private:
  std::deque<uint32_t> flags_;
  std::deque<VkSpecializationInfo> constants_;
};

TEST_F(IncomingFlags, FollowSpecialisationAndLeaveOutThoseOfThePipeline) {
  constexpr VkPipelineCreateFlags kSkip = VK_PIPELINE_CREATE_RAY_TRACING_SKIP_TRIANGLES_BIT_KHR;
  const auto miss = stage("flags.rmiss");
  EXPECT_EQ(flagsSeen(create({tracing(kOpaque), miss}, {kSkip}), 0, 1), kOpaque);
  EXPECT_EQ(flagsSeen(create({tracing(kFirstHit), miss}, {}), 0, 1), kFirstHit);
  VkPipeline both = create({tracing(kOpaque), tracing(kFirstHit), miss}, {kSkip});
  EXPECT_EQ(flagsSeen(both, 0, 2), kOpaque);
  EXPECT_EQ(flagsSeen(both, 1, 2), kFirstHit);
}

TEST_F(IncomingFlags, MayComeFromEitherSideOfALibrary) {
  VkPipeline library = create({tracing(kOpaque), stage("flags.rmiss")}, {VK_PIPELINE_CREATE_LIBRARY_BIT_KHR});
  VkPipeline pipeline = create({tracing(kFirstHit), stage("flags.rmiss")}, {.libraries = {library}});
  for (uint32_t miss : {1, 3}) {
    EXPECT_EQ(flagsSeen(pipeline, 0, miss), kFirstHit);
    EXPECT_EQ(flagsSeen(pipeline, 2, miss), kOpaque);
  }
}

TEST_F(RayPipeline, SubgroupsWorkInRayTracingStages) {
  VkPipeline pipeline =
      create({stage("trace.rgen"), stage("subgroups.rmiss"), stage("record.rchit"), stage("box.rint")}, {});
  EXPECT_THAT(resultsOf(pipeline, 3, threeRays(tablesOfWhole(pipeline))),
              ElementsAre(20, 30, subgroupSize() << 3 | 7));
}

TEST_F(RayPipeline, TheReportedStackSizesAreEnoughForDeepCalls) {
  constexpr uint32_t kDepth = 300;
  VkPipeline pipeline = create({stage("call.rgen"), stage("sum.rcall")}, {.hasDynamicStackSize = true});
  auto frameSize = [&](uint32_t group) {
    return EXT(vkGetRayTracingShaderGroupStackSizeKHR)(device, pipeline, group,
                                                       VK_SHADER_GROUP_SHADER_GENERAL_KHR);
  };
  const Recorder launch =
      threeRays({.rayGeneration = table(pipeline, {0}), .callable = table(pipeline, {1})});
  EXPECT_THAT(resultsOf(
                  pipeline, 3,
                  [&](VkCommandBuffer commands) {
                    EXT(vkCmdSetRayTracingPipelineStackSizeKHR)(commands,
                                                                frameSize(0) + (kDepth + 1) * frameSize(1));
                    launch(commands);
                  },
                  kDepth),
              Each(kDepth * (kDepth + 1) / 2));
}

TEST_F(RayPipeline, ARecordOutsideItsTableLosesTheDevice) {
  VkPipeline pipeline = whole({});
  VkCommandBuffer commands =
      recordLaunch(pipeline, {zeros(3).address, 1}, threeRays(tablesOfWhole(pipeline)));
  expectLoss(commands, "table");
}

}  // namespace
}  // namespace rl::test
