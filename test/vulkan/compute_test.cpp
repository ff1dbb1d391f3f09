// Compute pipelines and dispatches.
#include "vulkan/gpu.h"

namespace rl::test {
namespace {

using Compute = Gpu;

TEST_F(Compute, EachInvocationOfAnOddWorkgroupRunsOnce) {
  const Program program = counter(5, 3);
  const Buffer counts = zeros(15 * 6 * 2 + 64);
  run([&](VkCommandBuffer commands) {
    bind(commands, program, {counts.address, 15, 6});
    vkCmdDispatch(commands, 3, 2, 2);
    vkCmdDispatch(commands, 3, 0, 2);
  });
  Words expected(15 * 6 * 2, 1);
  expected.resize(expected.size() + 64);
  EXPECT_EQ(counts.read(), expected);
}

TEST_F(Compute, ADispatchMayStartAtABase) {
  VkPipelineLayout layout = pipelineLayout();
  VkPipeline pipeline = computePipeline(stage("count.comp"), layout, VK_PIPELINE_CREATE_DISPATCH_BASE_BIT);
  const Buffer counts = zeros(12);
  run([&](VkCommandBuffer commands) {
    bind(commands, {pipeline, layout}, {counts.address, 3, 2});
    vkCmdDispatchBase(commands, 1, 1, 1, 2, 1, 1);
  });
  EXPECT_THAT(counts.read(), ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1));
}

TEST_F(Compute, AnIndirectDispatchReadsItsSizeWhenItRuns) {
  const Program writer = compute("arguments.comp"), program = counter(1, 1);
  const Buffer size = upload({9, 0, 1, 1}), counts = zeros(4);
  run([&](VkCommandBuffer commands) {
    bind(commands, writer, {size.address, 1, 3});
    vkCmdDispatch(commands, 1, 1, 1);
    barrier(commands);
    bind(commands, program, {counts.address});
    vkCmdDispatchIndirect(commands, size.handle, 4);
  });
  EXPECT_THAT(counts.read(), ElementsAre(1, 1, 1, 0));
}

TEST_F(Compute, PushConstantsChangeInPartAndForLaterCommandsOnly) {
  const Program program = compute("arguments.comp");
  const Buffer results = zeros(3);
  run([&](VkCommandBuffer commands) {
    bind(commands, program, {results.address, 0, 5});
    vkCmdDispatch(commands, 1, 1, 1);
    const uint32_t index = 2;
    vkCmdPushConstants(commands, program.layout, VK_SHADER_STAGE_ALL, offsetof(Arguments, first), 4, &index);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  EXPECT_THAT(results.read(), ElementsAre(5, 0, 5));
}

TEST_F(Compute, ConstantsOfEveryWidthAreSpecialised) {
  const struct {
    uint64_t wide = uint64_t{6} << 32;
    float real = 3.5;
    VkBool32 flag = VK_TRUE;
  } data;
  const VkSpecializationMapEntry entries[] = {{3, 12, 4}, {5, 8, 4}, {8, 0, 8}, {77, 0, 4}};
  const VkSpecializationInfo constants{4, entries, sizeof data, &data};
  const Buffer results = zeros(4);
  dispatch(compute("constants.comp", {}, &constants), {results.address});
  EXPECT_THAT(results.read(), ElementsAre(1, 7, 6, 4));
}

TEST_F(Compute, APipelineOutlivesItsLayout) {
  const Program program = compute("arguments.comp");
  destroy(program.layout);
  const Buffer results = zeros(1);
  dispatch({program.pipeline, pipelineLayout()}, {results.address, 0, 8});
  EXPECT_THAT(results.read(), ElementsAre(8));
}

TEST_F(Compute, OnlyThePipelineThatCannotCompileFails) {
  tolerate("VUID-VkComputePipelineCreateInfo-layout-00703");
  VkComputePipelineCreateInfo infos[2];
  std::ranges::fill(infos,
                    VkComputePipelineCreateInfo{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                                stage("arguments.comp"), pipelineLayout()});
  infos[0].stage = stage("uniform.comp");
  VkPipeline pipelines[2];
  EXPECT_THAT(printedBy([&] {
                EXPECT_EQ(vkCreateComputePipelines(device, VK_NULL_HANDLE, 2, infos, nullptr, pipelines),
                          VK_ERROR_UNKNOWN);
              }),
              IsOneErrorAbout("set 0, binding 0"));
  EXPECT_EQ(pipelines[0], VK_NULL_HANDLE);
  EXPECT_NE(own(pipelines[1], vkDestroyPipeline), VK_NULL_HANDLE);
}

}  // namespace
}  // namespace rl::test
