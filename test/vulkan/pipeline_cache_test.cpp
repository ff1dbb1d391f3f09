// The disk cache is off here, so a pipeline that may not be compiled shows what a VkPipelineCache holds.
#include "vulkan/gpu.h"

namespace rl::test {
namespace {

constexpr VkPipelineCreateFlags kNoCompiling = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;

class PipelineCaches : public Gpu {
 protected:
  VkPipelineCache cacheOf(std::string_view data = {}) {
    return make(vkCreatePipelineCache, vkDestroyPipelineCache,
                {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, nullptr, 0, data.size(), data.data()});
  }

  std::string dataOf(VkPipelineCache cache) {
    size_t size = 0;
    CHECK_VK(vkGetPipelineCacheData(device, cache, &size, nullptr));
    std::string data(size, '\0');
    CHECK_VK(vkGetPipelineCacheData(device, cache, &size, data.data()));
    return data;
  }

  VkComputePipelineCreateInfo describe(const std::string& file, VkPipelineCreateFlags flags = 0) {
    return {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, flags, stage(file), layout_};
  }

  VkPipeline create(VkPipelineCache cache, const VkComputePipelineCreateInfo& info) {
    VkPipeline pipeline;
    const VkResult result = vkCreateComputePipelines(device, cache, 1, &info, nullptr, &pipeline);
    EXPECT_EQ(result, pipeline ? VK_SUCCESS : VK_PIPELINE_COMPILE_REQUIRED);
    return own(pipeline, vkDestroyPipeline);
  }

  VkPipelineCache cacheWith(const std::string& file) {
    VkPipelineCache cache = cacheOf();
    create(cache, describe(file));
    return cache;
  }

  bool holds(VkPipelineCache cache, const std::string& file) {
    return create(cache, describe(file, kNoCompiling));
  }

  VkPipelineLayout layout_ = pipelineLayout();
};

TEST_F(PipelineCaches, DataHasAValidHeader) {
  VkPipelineCache cache = cacheOf();
  VkPipelineCacheHeaderVersionOne header{};
  size_t size = sizeof header - 1;
  EXPECT_EQ(vkGetPipelineCacheData(device, cache, &size, &header), VK_INCOMPLETE);
  EXPECT_EQ(size, 0u);
  CHECK_VK(vkGetPipelineCacheData(device, cache, &size, nullptr));
  ASSERT_EQ(size, sizeof header);
  CHECK_VK(vkGetPipelineCacheData(device, cache, &size, &header));
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(physical, &properties);
  EXPECT_EQ(header.headerSize, 32u);
  EXPECT_EQ(header.headerVersion, VK_PIPELINE_CACHE_HEADER_VERSION_ONE);
  EXPECT_THAT(header.pipelineCacheUUID, ElementsAreArray(properties.pipelineCacheUUID));
}

TEST_F(PipelineCaches, SavedDataGivesAPipelineThatRuns) {
  VkPipeline pipeline =
      create(cacheOf(dataOf(cacheWith("count.comp"))), describe("count.comp", kNoCompiling));
  ASSERT_TRUE(pipeline);
  const Buffer counts = zeros(2);
  dispatch({pipeline, layout_}, {counts.address, 1, 1});
  EXPECT_THAT(counts.read(), ElementsAre(1, 0));
}

TEST_F(PipelineCaches, RefusingToCompileIsNoError) {
  EXPECT_EQ(printedBy([&] { EXPECT_FALSE(holds(VK_NULL_HANDLE, "count.comp")); }), "");
}

TEST_F(PipelineCaches, DamagedDataIsIgnored) {
  const std::string intact = dataOf(cacheWith("count.comp"));
  EXPECT_FALSE(holds(cacheOf(intact.substr(0, intact.size() - 1)), "count.comp"));
  for (size_t place : {size_t{20}, size_t{36}, intact.size() / 2}) {
    std::string corrupt = intact;
    corrupt[place] ^= 1;
    EXPECT_FALSE(holds(cacheOf(corrupt), "count.comp")) << place;
  }
}

TEST_F(PipelineCaches, MergingKeepsAllAndLittleRoomKeepsWholeEntries) {
  VkPipelineCache merged = cacheOf(), sources[] = {cacheWith("count.comp"), cacheWith("arguments.comp")};
  CHECK_VK(vkMergePipelineCaches(device, merged, 2, sources));
  EXPECT_TRUE(holds(merged, "count.comp") && holds(merged, "arguments.comp"));

  std::string data = dataOf(merged);
  size_t size = data.size() - 1;
  EXPECT_EQ(vkGetPipelineCacheData(device, merged, &size, data.data()), VK_INCOMPLETE);
  VkPipelineCache part = cacheOf(data.substr(0, size));
  EXPECT_NE(holds(part, "count.comp"), holds(part, "arguments.comp"));
}

TEST_F(PipelineCaches, FeedbackTellsOfAHit) {
  VkPipelineCache cache = cacheOf();
  for (VkFlags hit : {0, int(VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT)}) {
    VkPipelineCreationFeedback whole{}, ofStage{~0u};
    const VkPipelineCreationFeedbackCreateInfo feedback{
        VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO, nullptr, &whole, 1, &ofStage};
    VkComputePipelineCreateInfo info = describe("count.comp");
    info.pNext = &feedback;
    create(cache, info);
    EXPECT_EQ(whole.flags, VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT | hit);
    EXPECT_GT(whole.duration, 0u);
    EXPECT_EQ(ofStage.flags, 0u);
  }
}

TEST_F(PipelineCaches, ABatchStopsAtAFailureOnlyIfAsked) {
  for (VkFlags stop : {0, int(VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT)}) {
    const VkComputePipelineCreateInfo infos[] = {
        describe("count.comp"), describe("count.comp", kNoCompiling | stop), describe("count.comp")};
    VkPipeline pipelines[3];
    EXPECT_EQ(vkCreateComputePipelines(device, VK_NULL_HANDLE, 3, infos, nullptr, pipelines),
              VK_PIPELINE_COMPILE_REQUIRED);
    for (VkPipeline pipeline : pipelines) own(pipeline, vkDestroyPipeline);
    EXPECT_TRUE(pipelines[0]);
    EXPECT_FALSE(pipelines[1]);
    EXPECT_EQ(pipelines[2] == VK_NULL_HANDLE, stop != 0);
  }
}

}  // namespace
}  // namespace rl::test
