// Graphics pipelines, what is bound to them, and the commands that draw.
#include <cfenv>

#include "vulkan/canvas.h"

namespace rl::test {
namespace {

using Draws = Canvas;

constexpr VkPipelineBindPoint kGraphics = VK_PIPELINE_BIND_POINT_GRAPHICS;

// An ignored pointer may hold anything.
template <class T>
void spoil(const T*& pointer) {
  pointer = reinterpret_cast<const T*>(uintptr_t{8});
}

TEST_F(Draws, OnlyTheFirstFamilyDrawsAndOthersStillComputeAndTransfer) {
  std::array<VkQueueFamilyProperties, 3> families;
  uint32_t count = families.size();
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
  Words flags;
  for (const auto& family : families) flags.push_back(family.queueFlags & ~VK_QUEUE_SPARSE_BINDING_BIT);
  constexpr uint32_t kCompute = VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
  EXPECT_THAT(flags, ElementsAre(VK_QUEUE_GRAPHICS_BIT | kCompute, VK_QUEUE_TRANSFER_BIT, kCompute));
}

struct Trapping {
  Trapping() { feenableexcept(FE_DIVBYZERO); }
};

// The device's threads start with the floating-point mode of the one that makes it.
class DrawsOfAProgramThatTraps : Trapping, public Canvas {
 protected:
  DrawsOfAProgramThatTraps() { fedisableexcept(FE_DIVBYZERO); }
};

TEST_F(DrawsOfAProgramThatTraps, NeedNoViewportIfTheyDiscard) {
  PipelineRecipe discarding;
  discarding.raster.rasterizerDiscardEnable = VK_TRUE;
  const std::vector<Box> boxes{{1, 2, 5, 7, kRed}};
  const Words texels = picture([&](VkCommandBuffer commands) {
    draw(commands, pipeline(discarding), {{0, 0, 9, 9, kBlue}});
    draw(commands, pipeline(), boxes);
  });
  EXPECT_EQ(texels, painted(0, boxes));
}

TEST_F(Draws, IndicesOfEachSizeRestartAStrip) {
  PipelineRecipe recipe;
  recipe.assembly.primitiveRestartEnable = VK_TRUE;
  VkPipeline strips = pipeline(recipe);
  const std::vector<Box> boxes{{0, 0, 4, 4, kRed}, {5, 1, 9, 6, kGreen}, {2, 8, 16, 16, kBlue}};
  // The offset and the first index each skip one. Without the restart, 9 would be a vertex.
  auto indices = [&]<class Index>(Index restart) {
    return upload<Index>({7, 7, 9, restart, 1, 2, 3, restart, 2, 3, 4}).handle;
  };
  const std::tuple<VkBuffer, VkDeviceSize, VkIndexType> buffers[] = {
      {indices(uint8_t{UINT8_MAX}), 1, VK_INDEX_TYPE_UINT8_EXT},
      {indices(uint16_t{UINT16_MAX}), 2, VK_INDEX_TYPE_UINT16},
      {indices(UINT32_MAX), 4, VK_INDEX_TYPE_UINT32}};
  const Words texels = picture([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, kGraphics, strips);
    bindBoxes(commands, boxes);
    for (uint32_t instance = 0; const auto& [handle, offset, type] : buffers) {
      vkCmdBindIndexBuffer(commands, handle, offset, type);
      vkCmdDrawIndexed(commands, 9, 1, 1, -1, instance++);
    }
  });
  EXPECT_EQ(texels, painted(0, boxes));
}

TEST_F(Draws, EveryKindOfDrawGivesAVertexShaderItsParameters) {
  PipelineRecipe recipe{.shaders = {"parameters.vert"}, .layout = pipelineLayout(), .colors = {}};
  recipe.assembly.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
  recipe.raster.rasterizerDiscardEnable = VK_TRUE;
  const Program program{pipeline(recipe), recipe.layout};
  const Buffer indices = upload({0, 2, 1}), counts = upload({9, 2}), arguments = zeros(64);
  // Each draw has two vertices and an instance of its own. Both kinds have a stride of six words.
  auto at = [](uint32_t instance) { return instance * 6 * sizeof(uint32_t); };
  for (uint32_t instance = 2; instance < 10; ++instance) {
    const Words words = instance % 4 < 2 ? Words{2, 1, 1, 3, instance} : Words{2, 1, 4, instance};
    std::memcpy(arguments.data + at(instance), words.data(), words.size() * sizeof(uint32_t));
  }
  const Buffer results = zeros(10 * 8);
  render(rendering(nullptr), [&](VkCommandBuffer commands) {
    bind(commands, program, {results.address}, VK_NULL_HANDLE, kGraphics);
    vkCmdBindIndexBuffer(commands, indices.handle, 0, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(commands, 2, 1, 1, 3, 0);
    vkCmdDraw(commands, 2, 1, 4, 1);
    vkCmdDraw(commands, 0, 1, 0, 0);
    vkCmdDrawIndirect(commands, arguments.handle, at(2), 2, at(1));
    vkCmdDrawIndexedIndirect(commands, arguments.handle, at(4), 2, at(1));
    vkCmdDrawIndirectCount(commands, arguments.handle, at(6), counts.handle, 0, 1, at(1));
    vkCmdDrawIndexedIndirectCount(commands, arguments.handle, at(8), counts.handle, 4, 2, at(1));
  });
  Words expected(10 * 8);
  for (uint32_t instance : {0, 1, 2, 3, 4, 5, 6, 8, 9}) {
    const bool isIndexed = instance != 1 && instance % 4 < 2;
    const uint32_t drawIndex = instance > 1 && instance % 2;
    expected[instance * 8 + 4] = expected[instance * 8 + 5] =
        1000 + drawIndex * 100 + instance * 10 + (isIndexed ? 3 : 4);
  }
  EXPECT_EQ(results.read(), expected);
}

TEST_F(Draws, AttributesMayBeDoublesAndAreZeroOutsideTheirBoundRange) {
  const VkVertexInputBindingDescription bindings[] = {{31, 32}, {5, 8}};
  const VkVertexInputAttributeDescription attributes[] = {{0, 31, VK_FORMAT_R64G64B64_SFLOAT, 8},
                                                          {2, 31, VK_FORMAT_R64_SFLOAT, 0},
                                                          {3, 5, VK_FORMAT_R32G32_SFLOAT, 0}};
  const VkPipelineVertexInputStateCreateInfo input{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 2, bindings, 3, attributes};
  PipelineRecipe recipe{
      .shaders = {"doubles.vert"},
      .layout = pipelineLayout(),
      .colors = {},
      .amend = [&](VkGraphicsPipelineCreateInfo& info) { info.pVertexInputState = &input; }};
  recipe.raster.rasterizerDiscardEnable = VK_TRUE;
  const Buffer doubles = upload<double>({0.1, 0.2, 0.3, 1e300, 5, 6, 7, 8, 9, 9, 9, 9}),
               results = buffer(15 * sizeof(double), 0xff);
  const VkBuffer none = VK_NULL_HANDLE;
  const VkDeviceSize offset = 0, twoVertices = 64;
  render(rendering(nullptr), [&](VkCommandBuffer commands) {
    bind(commands, {pipeline(recipe), recipe.layout}, {results.address}, VK_NULL_HANDLE, kGraphics);
    vkCmdBindVertexBuffers2(commands, 31, 1, &doubles.handle, &offset, &twoVertices, nullptr);
    vkCmdBindVertexBuffers(commands, 5, 1, &none, &offset);
    vkCmdDraw(commands, 3, 1, 0, 0);
  });
  EXPECT_THAT(results.read<double>(), ElementsAre(0.2, 0.3, 1e300, 0.1, 0, 6, 7, 8, 5, 0, 0, 0, 0, 0, 0));
}

TEST_F(Draws, EachDrawKeepsItsDescriptorsAndConstantsWhateverComputeBinds) {
  constexpr VkDescriptorType kDynamic = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
  constexpr VkDescriptorType kUniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  auto programWith = [&](VkDescriptorSetLayout set) {
    VkPipelineLayout layout = pipelineLayout({set});
    return Program{pipeline({.shaders = {"box.vert", "bound.frag"}, .layout = layout}), layout};
  };
  VkDescriptorSetLayout layout = setLayout({{0, kDynamic}});
  const Program bound = programWith(layout);
  const Program pushed =
      programWith(setLayout({{0, kUniform}}, VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR));
  const Buffer words = upload({kRed, 0, 0, 0, kGreen, 0, 0, 0, kBlue, 0, 0, 0});
  VkDescriptorSet set = allocateSet(layout);
  writeBuffers(set, 0, kDynamic, {words.range(0, 16)});
  const std::vector<Box> boxes{{0, 0, 8, 8, kRed + 1}, {8, 0, 16, 8, kGreen + 2}, {0, 8, 8, 16, kBlue + 3}};
  const Words texels = picture([&](VkCommandBuffer commands) {
    const uint32_t offsets[] = {0, 16, 32};
    for (uint32_t i = 0; i < 2; ++i) {
      bind(commands, bound, {.first = i + 1}, VK_NULL_HANDLE, kGraphics);
      vkCmdBindDescriptorSets(commands, kGraphics, bound.layout, 0, 1, &set, 1, &offsets[i]);
      vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, bound.layout, 0, 1, &set, 1,
                              &offsets[2]);
      draw(commands, bound.pipeline, {boxes[i]});
    }
    const VkDescriptorBufferInfo last = words.range(32, 16);
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .descriptorCount = 1,
                                     .descriptorType = kUniform,
                                     .pBufferInfo = &last};
    bind(commands, pushed, {.first = 3}, VK_NULL_HANDLE, kGraphics);
    EXT(vkCmdPushDescriptorSetKHR)(commands, kGraphics, pushed.layout, 0, 1, &write);
    draw(commands, pushed.pipeline, {boxes[2]});
  });
  EXPECT_EQ(texels, painted(0, boxes));
}

TEST_F(Draws, APipelineLeavesAloneThePointersThatVulkanIgnores) {
  PipelineRecipe discarding;
  discarding.raster.rasterizerDiscardEnable = VK_TRUE;
  discarding.amend = [](VkGraphicsPipelineCreateInfo& info) {
    spoil(info.pTessellationState);
    spoil(info.pViewportState);
    spoil(info.pMultisampleState);
    spoil(info.pDepthStencilState);
    spoil(info.pColorBlendState);
  };
  VkPipelineViewportStateCreateInfo viewports{VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr,
                                              0, 1};
  viewports.scissorCount = 1;
  spoil(viewports.pViewports);
  spoil(viewports.pScissors);
  const PipelineRecipe bare{.shaders = {"box.vert"},
                            .colors = {},
                            .dynamic = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR},
                            .amend = [&](VkGraphicsPipelineCreateInfo& info) {
                              info.pViewportState = &viewports;
                              spoil(info.pDepthStencilState);
                              spoil(info.pColorBlendState);
                            }};
  EXPECT_NE(pipeline(bare), nullptr);
  VkPipeline nothing = pipeline(discarding);
  EXPECT_EQ(picture([&](VkCommandBuffer commands) { draw(commands, nothing, {{0, 0, 16, 16, kRed}}); }),
            painted(0));
}

TEST_F(Draws, APipelineThatMayNotCompileComesFromItsCache) {
  VkPipelineCreationFeedback feedback{};
  const VkPipelineCreationFeedbackCreateInfo asked{VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO,
                                                   nullptr, &feedback};
  const PipelineRecipe cached{.amend = [&](VkGraphicsPipelineCreateInfo& info) {
    info.flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    static_cast<VkPipelineRenderingCreateInfo*>(const_cast<void*>(info.pNext))->pNext = &asked;
  }};
  VkPipeline made;
  EXPECT_EQ(tryPipeline(cached, made), VK_PIPELINE_COMPILE_REQUIRED);
  pipeline();
  ASSERT_EQ(tryPipeline(cached, made), VK_SUCCESS);
  EXPECT_TRUE(feedback.flags & VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT);
  const std::vector<Box> boxes{{3, 1, 7, 9, kRed}};
  EXPECT_EQ(picture([&](VkCommandBuffer commands) { draw(commands, made, boxes); }), painted(0, boxes));
}

TEST_F(Draws, APipelineThatTheDeviceCannotMakeSaysWhy) {
  auto refusal = [&](const PipelineRecipe& recipe) {
    VkPipeline made;
    return printedBy([&] { EXPECT_EQ(tryPipeline(recipe, made), VK_ERROR_UNKNOWN); });
  };
  tolerate("VUID-VkPipelineInputAssemblyStateCreateInfo-topology-00429");
  PipelineRecipe adjacent;
  adjacent.assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY;
  EXPECT_THAT(refusal(adjacent), IsOneErrorAbout("topology 8"));
  PipelineRecipe eightfold;
  eightfold.multisample.rasterizationSamples = VK_SAMPLE_COUNT_8_BIT;
  EXPECT_THAT(refusal(eightfold), IsOneErrorAbout("8 samples"));
}

TEST_F(Draws, AnIndirectDrawOutsideItsBufferLosesTheDevice) {
  tolerate("VUID-vkCmdDrawIndirect-drawCount-00488");
  VkPipeline boxes = pipeline({.shaders = {"box.vert"}, .colors = {}});
  const VkRenderingInfo info = rendering(nullptr);
  VkCommandBuffer wild = record([&](VkCommandBuffer commands) {
    vkCmdBeginRendering(commands, &info);
    draw(commands, boxes, {{0, 0, 1, 1, kRed}});
    vkCmdDrawIndirect(commands, zeros(7).handle, 0, 2, 16);
    vkCmdEndRendering(commands);
  });
  expectLoss(wild, "leaves its buffer");
}

}  // namespace
}  // namespace rl::test
