// Render passes, dynamic rendering, and the commands and queries inside them.
#include "vulkan/canvas.h"

namespace rl::test {
namespace {

constexpr VkAttachmentLoadOp kLoad = VK_ATTACHMENT_LOAD_OP_LOAD, kClear = VK_ATTACHMENT_LOAD_OP_CLEAR;
constexpr VkSampleCountFlagBits kFour = VK_SAMPLE_COUNT_4_BIT;
constexpr Box kLeft{1, 2, 7, 9, kRed}, kRight{5, 6, 15, 16, kGreen};

// What shaders/subpass.frag makes of a colour.
constexpr uint32_t rotated(uint32_t color) { return std::rotr(color, 8); }

VkAttachmentDescription attachment(VkAttachmentLoadOp load) {
  return {.format = kColorFormat,
          .samples = VK_SAMPLE_COUNT_1_BIT,
          .loadOp = load,
          .initialLayout = kGeneral,
          .finalLayout = kGeneral};
}

VkSubpassDependency dependency(uint32_t from, uint32_t to) {
  return {from,
          to,
          VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
          VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
          VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
          VK_ACCESS_INPUT_ATTACHMENT_READ_BIT,
          VK_DEPENDENCY_BY_REGION_BIT};
}

class Passes : public Canvas {
 protected:
  static constexpr VkAttachmentReference kFirst{0, kGeneral}, kSecond{1, kGeneral};

  VkRenderPass renderPass(const std::vector<VkAttachmentDescription>& attachments,
                          const std::vector<VkSubpassDescription>& subpasses, const VkSubpassDependency& link,
                          const void* next = nullptr) {
    return make(vkCreateRenderPass, vkDestroyRenderPass,
                {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, next, 0, uint32_t(attachments.size()),
                 attachments.data(), uint32_t(subpasses.size()), subpasses.data(), 1, &link});
  }

  VkFramebuffer framebuffer(VkRenderPass pass, const std::vector<VkImageView>& views) {
    return make(vkCreateFramebuffer, vkDestroyFramebuffer,
                {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass, uint32_t(views.size()),
                 views.data(), kSide, kSide, 1});
  }

  void inside(VkRenderPassBeginInfo info, const std::vector<VkClearValue>& values, const Recorder& recorder) {
    info.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO;
    if (info.renderArea.extent.width == 0) info.renderArea = kWhole;
    info.clearValueCount = values.size();
    info.pClearValues = values.data();
    run([&](VkCommandBuffer commands) {
      vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
      recorder(commands);
      vkCmdEndRenderPass(commands);
    });
  }

  // Draws the box with what the input attachment holds, rotated.
  Recorder rotator(VkRenderPass pass, uint32_t subpass, const Target& input, const Box& box) {
    constexpr VkDescriptorType kType = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    VkDescriptorSetLayout inputs = setLayout({{0, kType}});
    VkDescriptorSet set = allocateSet(inputs);
    const VkDescriptorImageInfo info{VK_NULL_HANDLE, input.view, kGeneral};
    update(set, {.descriptorCount = 1, .descriptorType = kType, .pImageInfo = &info});
    VkPipelineLayout layout = pipelineLayout({inputs});
    VkPipeline rotating = pipeline({{"box.vert", "subpass.frag"}, layout, pass, subpass});
    return [=, this](VkCommandBuffer commands) {
      vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, nullptr);
      draw(commands, rotating, {box});
    };
  }
};

TEST_F(Passes, ASecondaryBufferInALaterSubpassReadsWhatAnEarlierOneDrew) {
  VkRenderPass pass = renderPass({attachment(kClear), attachment(kLoad), attachment(kClear)},
                                 {{.colorAttachmentCount = 1, .pColorAttachments = &kFirst},
                                  {0, VK_PIPELINE_BIND_POINT_GRAPHICS, 1, &kFirst, 1, &kSecond}},
                                 dependency(0, 1));
  const Target first = target(), second = target(), unused = target();
  VkCommandBuffer later =
      recordInside({.renderPass = pass, .subpass = 1}, rotator(pass, 1, first, {0, 4, 16, 16}));
  inside({.renderPass = pass,
          .framebuffer = framebuffer(pass, {first.view, second.view, unused.view}),
          .renderArea = {{2, 0}, {12, 14}}},
         std::vector(3, clearColor(kBlue)), [&](VkCommandBuffer commands) {
           draw(commands, pipeline({.pass = pass}), {{3, 2, 7, 9, kRed}});
           vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
           vkCmdExecuteCommands(commands, 1, &later);
         });
  EXPECT_EQ(read(first), painted(kUntouched, {{2, 0, 14, 14, kBlue}, {3, 2, 7, 9, kRed}}));
  EXPECT_EQ(read(second), painted(kUntouched, {{2, 4, 14, 14, rotated(kBlue)}, {3, 4, 7, 9, rotated(kRed)}}));
  EXPECT_EQ(read(unused), painted(kUntouched));
}

TEST_F(Passes, ABarrierLetsASubpassReadItsOwnAttachment) {
  const VkSubpassDependency loop = dependency(0, 0);
  VkRenderPass pass =
      renderPass({attachment(kClear)}, {{0, VK_PIPELINE_BIND_POINT_GRAPHICS, 1, &kFirst, 1, &kFirst}}, loop);
  const Target color = target();
  const Recorder rotate = rotator(pass, 0, color, kLeft);
  const VkMemoryBarrier written{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, loop.srcAccessMask,
                                loop.dstAccessMask};
  inside({.renderPass = pass, .framebuffer = framebuffer(pass, {color.view})}, {clearColor(kRed)},
         [&](VkCommandBuffer commands) {
           for (int i = 0; i < 3; ++i) {
             vkCmdPipelineBarrier(commands, loop.srcStageMask, loop.dstStageMask, loop.dependencyFlags, 1,
                                  &written, 0, nullptr, 0, nullptr);
             rotate(commands);
           }
         });
  EXPECT_EQ(read(color), painted(kRed, {{1, 2, 7, 9, rotated(rotated(rotated(kRed)))}}));
}

TEST_F(Passes, EachViewIsClearedOnceAndTakesAPlaceInAQuery) {
  const uint32_t masks[] = {0b0001, 0b1011};
  const VkRenderPassMultiviewCreateInfo views{VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO, nullptr, 2,
                                              masks};
  const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &kFirst};
  VkRenderPass pass = renderPass({attachment(kClear)}, {subpass, subpass}, dependency(0, 1), &views);
  const Target color = target(kColorFormat, 4);
  VkQueryPool samples = queryPool(VK_QUERY_TYPE_OCCLUSION, 3), times = queryPool(VK_QUERY_TYPE_TIMESTAMP, 3);
  inside({.renderPass = pass, .framebuffer = framebuffer(pass, {color.view})}, {clearColor(kBlue)},
         [&](VkCommandBuffer commands) {
           draw(commands, pipeline({.pass = pass}), {kLeft});
           vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
           vkCmdBeginQuery(commands, samples, 0, VK_QUERY_CONTROL_PRECISE_BIT);
           draw(commands, pipeline({.pass = pass, .subpass = 1}), {kRight});
           vkCmdEndQuery(commands, samples, 0);
           vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, times, 0);
         });
  auto rightIn = [](uint32_t view) { return Box{5, 6, 15, 16, kGreen + view}; };
  EXPECT_EQ(read(color), joined({painted(kBlue, {kLeft, kRight}), painted(kBlue, {rightIn(1)}),
                                 painted(kUntouched), painted(kBlue, {rightIn(3)})}));
  const Words counts = resultsOf(samples, 3);
  EXPECT_EQ(counts[0] + counts[1] + counts[2], 3 * 100u);
  EXPECT_NE(resultsOf(times, 3)[0], 0u);
}

TEST_F(Passes, AnImagelessFramebufferResolvesDepthAndClearsTheStencilThatItDoesNot) {
  VkAttachmentDescription2 attachments[2] = {{VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2, nullptr, 0,
                                              kDepthFormat, kFour, kClear, VK_ATTACHMENT_STORE_OP_STORE,
                                              kClear, VK_ATTACHMENT_STORE_OP_STORE, kGeneral, kGeneral}};
  attachments[1] = attachments[0];
  attachments[1].samples = VK_SAMPLE_COUNT_1_BIT;
  const VkAttachmentReference2 many{VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, nullptr, 0, kGeneral};
  const VkAttachmentReference2 one{many.sType, nullptr, 1, kGeneral};
  const VkSubpassDescriptionDepthStencilResolve resolve{
      VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE, nullptr, VK_RESOLVE_MODE_MIN_BIT,
      VK_RESOLVE_MODE_NONE, &one};
  const VkSubpassDescription2 subpass{
      .sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2, .pNext = &resolve, .pDepthStencilAttachment = &many};
  VkRenderPass pass =
      make(vkCreateRenderPass2, vkDestroyRenderPass,
           {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2, nullptr, 0, 2, attachments, 1, &subpass});
  const std::vector images(
      2, VkFramebufferAttachmentImageInfo{VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENT_IMAGE_INFO, nullptr, 0,
                                          usageOf(kDepthFormat), kSide, kSide, 1, 1, &kDepthFormat});
  const VkFramebufferAttachmentsCreateInfo shapes{VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO,
                                                  nullptr, 2, images.data()};
  VkFramebuffer imageless = make(vkCreateFramebuffer, vkDestroyFramebuffer,
                                 {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, &shapes,
                                  VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT, pass, 2, nullptr, kSide, kSide, 1});
  const Target resolved = target(kDepthFormat);
  const VkImageView views[] = {target(kDepthFormat, 1, kFour).view, resolved.view};
  const VkRenderPassAttachmentBeginInfo given{VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO, nullptr, 2,
                                              views};

  const VkSampleMask third = 0b0100;
  PipelineRecipe recipe{.shaders = {"box.vert"}, .pass = pass, .colors = {}};
  recipe.multisample.rasterizationSamples = kFour;
  recipe.multisample.pSampleMask = &third;
  recipe.tests.depthTestEnable = recipe.tests.depthWriteEnable = VK_TRUE;
  recipe.tests.depthCompareOp = VK_COMPARE_OP_ALWAYS;
  inside({.pNext = &given, .renderPass = pass, .framebuffer = imageless},
         {{.depthStencil = {0.5f, 7}}, {.depthStencil = {0, 9}}}, [&](VkCommandBuffer commands) {
           draw(commands, pipeline(recipe), {{0, 0, 4, 4, 0, 0.25f}, {4, 4, 8, 8, 0, 0.75f}});
         });
  EXPECT_EQ(read(resolved, VK_IMAGE_ASPECT_DEPTH_BIT), painted(bitsOf(0.5f), {{0, 0, 4, 4, bitsOf(0.25f)}}));
  EXPECT_EQ(read(resolved, VK_IMAGE_ASPECT_STENCIL_BIT), painted(9));
}

TEST_F(Passes, SuspendedRenderingClearsAtItsStartAndResolvesAtItsEnd) {
  const Target resolved = target();
  VkRenderingAttachmentInfo color = cleared(target(kColorFormat, 1, kFour), clearColor(0x20202020));
  color.resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
  color.resolveImageView = resolved.view;
  color.resolveImageLayout = kGeneral;
  auto part = [&](VkRenderingFlags flags, VkSampleMask mask, const Box& box) {
    PipelineRecipe recipe;
    recipe.multisample.rasterizationSamples = kFour;
    recipe.multisample.pSampleMask = &mask;
    VkRenderingInfo info = rendering(&color);
    info.flags = flags;
    info.renderArea.extent.height = 12;
    VkCommandBuffer commands = begin(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    vkCmdBeginRendering(commands, &info);
    draw(commands, pipeline(recipe), {box});
    vkCmdEndRendering(commands);
    CHECK_VK(vkEndCommandBuffer(commands));
    return commands;
  };
  const VkCommandBuffer parts[] = {part(VK_RENDERING_SUSPENDING_BIT, 0b0001, {0, 0, 8, 8, 0x60606060}),
                                   part(VK_RENDERING_RESUMING_BIT, 0b0110, {4, 0, 12, 8, 0xa0a0a0a0}),
                                   record([](auto) {})};
  const VkSubmitInfo batch{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 3, .pCommandBuffers = parts};
  CHECK_VK(vkQueueSubmit(queues[0], 1, &batch, VK_NULL_HANDLE));
  EXPECT_EQ(read(resolved), painted(kUntouched, {{0, 0, 16, 12, 0x20202020},
                                                 {0, 0, 4, 8, 0x30303030},
                                                 {4, 0, 8, 8, 0x70707070},
                                                 {8, 0, 12, 8, 0x60606060}}));
}

TEST_F(Passes, ClearsFallBetweenDrawsOnTheirOwnAttachmentsAndLayers) {
  const Target first = target(kColorFormat, 2), second = target(kColorFormat, 2),
               tests = target(kDepthFormat, 2);
  const VkRenderingAttachmentInfo colors[] = {loaded(first), loaded(second)}, depthStencil = loaded(tests);
  VkRenderingInfo info = rendering(colors, &depthStencil);
  info.colorAttachmentCount = info.layerCount = 2;
  VkPipeline both = pipeline({.colors = {kColorFormat, kColorFormat}, .depthStencil = kDepthFormat});
  const VkClearAttachment clears[] = {{VK_IMAGE_ASPECT_COLOR_BIT, 1, clearColor(0x01020304)},
                                      {VK_IMAGE_ASPECT_STENCIL_BIT, 99, {.depthStencil = {0, 0x142}}}};
  const VkClearRect rects[] = {{{{4, 4}, {4, 4}}, 0, 2}, {{{0, 15}, {16, 1}}, 1, 1}};
  render(info, [&](VkCommandBuffer commands) {
    draw(commands, both, {kLeft});
    vkCmdClearAttachments(commands, 2, clears, 2, rects);
    draw(commands, both, {kRight});
  });
  auto upper = [](uint32_t around, uint32_t value) {
    return painted(around, {{4, 4, 8, 8, value}, {0, 15, 16, 16, value}});
  };
  EXPECT_EQ(read(first), joined({painted(kUntouched, {kLeft, kRight}), painted(kUntouched)}));
  EXPECT_EQ(read(second),
            joined({painted(kUntouched, {{1, 2, 7, 9, kBlue}, {4, 4, 8, 8, 0x01020304}, kRight}),
                    upper(kUntouched, 0x01020304)}));
  EXPECT_EQ(read(tests, VK_IMAGE_ASPECT_STENCIL_BIT),
            joined({painted(0, {{4, 4, 8, 8, 0x42}}), upper(0, 0x42)}));
  EXPECT_THAT(read(tests, VK_IMAGE_ASPECT_DEPTH_BIT), Each(bitsOf(1)));
}

TEST_F(Passes, DrawsOnOneSliceOfALevelOfAVolume) {
  VkImage volume = boundImage({VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               nullptr,
                               VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT,
                               VK_IMAGE_TYPE_3D,
                               kColorFormat,
                               {2 * kSide, 2 * kSide, 4},
                               2,
                               1,
                               VK_SAMPLE_COUNT_1_BIT,
                               VK_IMAGE_TILING_OPTIMAL,
                               usageOf(kColorFormat)});
  for (const auto& [slice, box] : {std::pair(1, kRight), {0, kLeft}}) {
    const VkRenderingAttachmentInfo color = cleared({volume, view(volume, kColorFormat, 1, slice)}, {});
    render(rendering(&color), [&](VkCommandBuffer commands) { draw(commands, pipeline(), {box}); });
  }
  EXPECT_EQ(texelsOf(volume, {kSide, kSide, 2}, 1), joined({painted(0, {kLeft}), painted(0, {kRight})}));
}

TEST_F(Passes, ARenderAreaIsCutToItsAttachments) {
  for (const char* id : {"VUID-VkRenderingInfo-pNext-06079", "VUID-VkRenderingInfo-pNext-06080"})
    tolerate(id);
  const Target layers = target(kColorFormat, 2);
  const VkRenderingAttachmentInfo color =
      cleared({layers.image, view(layers.image, kColorFormat)}, clearColor(kRed));
  VkRenderingInfo info = rendering(&color);
  info.renderArea = {{8, 8}, {20, 20}};
  render(info, [](VkCommandBuffer) {});
  EXPECT_EQ(read(layers), joined({painted(kUntouched, {{8, 8, 16, 16, kRed}}), painted(kUntouched)}));
}

TEST_F(Passes, TheRenderAreaOfADeviceGroupTakesPrecedence) {
  const VkRect2D area{{2, 3}, {4, 5}};
  const VkDeviceGroupRenderPassBeginInfo group{VK_STRUCTURE_TYPE_DEVICE_GROUP_RENDER_PASS_BEGIN_INFO, nullptr,
                                               1, 1, &area};
  const Target first = target(), second = target();
  VkRenderPass pass = renderPass(
      {attachment(kClear)}, {{.colorAttachmentCount = 1, .pColorAttachments = &kFirst}}, dependency(0, 0));
  inside({.pNext = &group, .renderPass = pass, .framebuffer = framebuffer(pass, {first.view})},
         {clearColor(kRed)}, [](VkCommandBuffer) {});
  const VkRenderingAttachmentInfo color = cleared(second, clearColor(kRed));
  VkRenderingInfo info = rendering(&color);
  info.pNext = &group;
  info.renderArea = {};
  render(info, [](VkCommandBuffer) {});
  EXPECT_THAT((std::array{read(first), read(second)}), Each(painted(kUntouched, {{2, 3, 6, 8, kRed}})));
}

TEST_F(Passes, TwoQueuesDrawAtOnceWithOnePipeline) {
  constexpr uint32_t kRounds = 200;
  PipelineRecipe counting;
  counting.blend = {VK_TRUE,
                    VK_BLEND_FACTOR_ONE,
                    VK_BLEND_FACTOR_ONE,
                    VK_BLEND_OP_ADD,
                    VK_BLEND_FACTOR_ONE,
                    VK_BLEND_FACTOR_ONE,
                    VK_BLEND_OP_ADD,
                    0xf};
  VkPipeline adding = pipeline(counting);
  const std::array targets{target(), target()};
  const Box boxes[] = {{1, 2, 7, 9, 0x01}, {5, 6, 15, 16, 0x0100}};
  std::array<VkCommandBuffer, 2> work;
  for (size_t i = 0; i < work.size(); ++i)
    work[i] = record([&](VkCommandBuffer commands) {
      const VkRenderingAttachmentInfo color = loaded(targets[i]);
      const VkRenderingInfo info = rendering(&color);
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, adding);
      bindBoxes(commands, {boxes[i]});
      for (uint32_t round = 0; round < kRounds; ++round) {
        vkCmdBeginRendering(commands, &info);
        vkCmdDraw(commands, 4, 1, 0, 0);
        vkCmdEndRendering(commands);
        barrier(commands);
      }
    });
  for (size_t i = 0; i < work.size(); ++i) {
    const VkSubmitInfo info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &work[i]};
    CHECK_VK(vkQueueSubmit(queues[i], 1, &info, VK_NULL_HANDLE));
  }
  CHECK_VK(vkDeviceWaitIdle(device));
  for (size_t i = 0; i < work.size(); ++i) {
    Box sum = boxes[i];
    sum.color = kUntouched + kRounds * sum.color;
    EXPECT_EQ(read(targets[i]), painted(kUntouched, {sum}));
  }
}

TEST_F(Passes, QueriesOverlapAndReachIntoSecondaryBuffers) {
  constexpr VkQueryPipelineStatisticFlags kStatistics =
      VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT |
      VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT |
      VK_QUERY_PIPELINE_STATISTIC_CLIPPING_INVOCATIONS_BIT |
      VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT;
  VkQueryPool samples = queryPool(VK_QUERY_TYPE_OCCLUSION, 4);
  VkQueryPool statistics = queryPool(VK_QUERY_TYPE_PIPELINE_STATISTICS, 1, kStatistics);
  VkPipeline boxes = pipeline({.shaders = {"box.vert"}, .colors = {}});
  const VkCommandBufferInheritanceRenderingInfo formats{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  VkCommandBuffer inherited =
      recordInside({.pNext = &formats,
                    .occlusionQueryEnable = VK_TRUE,
                    .queryFlags = VK_QUERY_CONTROL_PRECISE_BIT,
                    .pipelineStatistics = kStatistics},
                   [&](VkCommandBuffer commands) { draw(commands, boxes, {kLeft, kRight}); });
  run([&](VkCommandBuffer commands) {
    auto counted = [&](uint32_t query, const std::function<void()>& work) {
      vkCmdBeginQuery(commands, samples, query, VK_QUERY_CONTROL_PRECISE_BIT);
      work();
      vkCmdEndQuery(commands, samples, query);
    };
    VkRenderingInfo info = rendering(nullptr);
    vkCmdBeginQuery(commands, statistics, 0, 0);
    vkCmdBeginRendering(commands, &info);
    counted(0, [&] { draw(commands, boxes, {kLeft}); });
    draw(commands, boxes, {kLeft});
    counted(1, [] {});
    counted(2, [&] { draw(commands, boxes, {kRight}); });
    vkCmdEndRendering(commands);
    info.flags = VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT;
    counted(3, [&] {
      vkCmdBeginRendering(commands, &info);
      vkCmdExecuteCommands(commands, 1, &inherited);
      vkCmdEndRendering(commands);
    });
    vkCmdEndQuery(commands, statistics, 0);
  });
  EXPECT_THAT(resultsOf(samples, 4), ElementsAre(42, 0, 100, 142));
  EXPECT_THAT(resultsOf(statistics, 1, 4), ElementsAre(5 * 4, 5 * 2, 5 * 2, 0));
}

}  // namespace
}  // namespace rl::test
