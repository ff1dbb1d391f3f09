// Fixed-function state, in pipelines and in commands.
#include "vulkan/canvas.h"

namespace rl::test {
namespace {

constexpr VkStencilFaceFlags kBothFaces = VK_STENCIL_FACE_FRONT_AND_BACK;
constexpr Box kSquare{4, 4, 12, 12, kRed};  // its triangles are clockwise

class FixedFunction : public Canvas {
 protected:
  // The colours, after drawing on black, on a depth of 0.5 and on a stencil of 0x35.
  Words withTests(const Recorder& recorder) {
    const Target color = target();
    depthStencil = target(kDepthFormat);
    const VkRenderingAttachmentInfo attachments[] = {cleared(color, {}),
                                                     cleared(depthStencil, {.depthStencil = {0.5f, 0x35}})};
    render(rendering(&attachments[0], &attachments[1]), recorder);
    return read(color);
  }

  Target depthStencil{};
};

TEST_F(FixedFunction, DynamicStateHoldsForEachDrawAndStaticStateIgnoresIt) {
  VkPipeline fixed = pipeline();
  VkPipeline dynamic =
      pipeline({.dynamic = {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT}});
  const Words texels = picture([&](VkCommandBuffer commands) {
    const VkViewport quarter{8, 0, 8, 8, 0, 1}, flipped{0, 16, 16, -16, 0, 1};
    const VkRect2D left{{1, 0}, {2, 16}};
    vkCmdSetViewportWithCount(commands, 1, &quarter);
    vkCmdSetScissorWithCount(commands, 1, &kWhole);
    draw(commands, dynamic, {kSquare});
    vkCmdSetViewportWithCount(commands, 1, &flipped);
    vkCmdSetScissorWithCount(commands, 1, &left);
    draw(commands, dynamic, {{0, 0, 16, 3, kGreen}});
    draw(commands, fixed, {{5, 9, 8, 11, kBlue}});
  });
  EXPECT_EQ(texels, painted(0, {{10, 2, 14, 6, kRed}, {1, 13, 3, 16, kGreen}, {5, 9, 8, 11, kBlue}}));
}

TEST_F(FixedFunction, AnyOneChangeBetweenDrawsTakesEffect) {
  VkPipeline dynamic = pipeline({.dynamic = {VK_DYNAMIC_STATE_SCISSOR}});
  const Words texels = picture([&](VkCommandBuffer commands) {
    const VkRect2D top{{0, 0}, {16, 2}}, bottom{{0, 14}, {16, 2}};
    vkCmdSetScissor(commands, 0, 1, &top);
    draw(commands, dynamic, {{0, 0, 4, 16, kRed}});
    vkCmdSetScissor(commands, 0, 1, &bottom);
    vkCmdDraw(commands, 4, 1, 0, 0);
    bindBoxes(commands, {{6, 0, 8, 16, kGreen}, {9, 0, 12, 16, kBlue}});
    vkCmdDraw(commands, 4, 1, 0, 0);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline());
    vkCmdDraw(commands, 4, 1, 0, 1);
  });
  EXPECT_EQ(
      texels,
      painted(0, {{0, 0, 4, 2, kRed}, {0, 14, 4, 16, kRed}, {6, 14, 8, 16, kGreen}, {9, 0, 12, 16, kBlue}}));
}

TEST_F(FixedFunction, CommandsChooseWhichPrimitivesAreRasterised) {
  VkPipeline dynamic = pipeline({.dynamic = {VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_FRONT_FACE,
                                             VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE}});
  auto isDrawn = [&](VkCullModeFlags cull, VkFrontFace front, VkBool32 discard) {
    return painted(0, {kSquare}) == picture([&](VkCommandBuffer commands) {
             vkCmdSetCullMode(commands, cull);
             vkCmdSetFrontFace(commands, front);
             vkCmdSetRasterizerDiscardEnable(commands, discard);
             draw(commands, dynamic, {kSquare});
           });
  };
  EXPECT_TRUE(isDrawn(VK_CULL_MODE_BACK_BIT, VK_FRONT_FACE_CLOCKWISE, VK_FALSE));
  EXPECT_FALSE(isDrawn(VK_CULL_MODE_BACK_BIT, VK_FRONT_FACE_COUNTER_CLOCKWISE, VK_FALSE));
  EXPECT_TRUE(isDrawn(VK_CULL_MODE_FRONT_BIT, VK_FRONT_FACE_COUNTER_CLOCKWISE, VK_FALSE));
  EXPECT_FALSE(isDrawn(VK_CULL_MODE_NONE, VK_FRONT_FACE_CLOCKWISE, VK_TRUE));
}

TEST_F(FixedFunction, CommandsSetTopologyRestartWidthAndStride) {
  PipelineRecipe recipe{.dynamic = {VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY,
                                    VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE, VK_DYNAMIC_STATE_LINE_WIDTH,
                                    VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE}};
  recipe.assembly.topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
  VkPipeline lines = pipeline(recipe);
  const VkBuffer buffers[] = {upload<float>({0, 0, 9, 1, 0, 9, 0, 1, 9, 1, 1, 9}).handle,
                              upload<Box>({kSquare}).handle};
  const VkDeviceSize offsets[] = {0, 0}, strides[] = {3 * sizeof(float), sizeof(Box)};
  const Words texels = picture([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, lines);
    vkCmdBindVertexBuffers2(commands, 0, 2, buffers, offsets, nullptr, strides);
    vkCmdBindIndexBuffer(commands, upload({0, 1, UINT32_MAX, 2, 3}).handle, 0, VK_INDEX_TYPE_UINT32);
    vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_LINE_STRIP);
    vkCmdSetPrimitiveRestartEnable(commands, VK_TRUE);
    vkCmdSetLineWidth(commands, 4);
    vkCmdDrawIndexed(commands, 5, 1, 0, 0, 0);
  });
  EXPECT_EQ(texels, painted(0, {{4, 2, 12, 6, kRed}, {4, 10, 12, 14, kRed}}));
}

TEST_F(FixedFunction, CommandsSetTheTestsOfDepth) {
  VkPipeline dynamic =
      pipeline({.depthStencil = kDepthFormat,
                .dynamic = {VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE, VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE,
                            VK_DYNAMIC_STATE_DEPTH_COMPARE_OP, VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE,
                            VK_DYNAMIC_STATE_DEPTH_BOUNDS, VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE,
                            VK_DYNAMIC_STATE_DEPTH_BIAS}});
  const Words texels = withTests([&](VkCommandBuffer commands) {
    vkCmdSetDepthTestEnable(commands, VK_TRUE);
    vkCmdSetDepthWriteEnable(commands, VK_TRUE);
    vkCmdSetDepthCompareOp(commands, VK_COMPARE_OP_GREATER);
    vkCmdSetDepthBoundsTestEnable(commands, VK_FALSE);
    vkCmdSetDepthBounds(commands, 0.7f, 0.8f);
    vkCmdSetDepthBiasEnable(commands, VK_FALSE);
    vkCmdSetDepthBias(commands, 1e9f, 0.125f, 0);
    draw(commands, dynamic, {{0, 0, 4, 16, kRed, 0.75f}, {0, 0, 16, 16, kGreen, 0.25f}});
    vkCmdSetDepthBiasEnable(commands, VK_TRUE);
    draw(commands, dynamic, {{0, 0, 8, 8, kGreen, 0.5f}});
    vkCmdSetDepthWriteEnable(commands, VK_FALSE);
    draw(commands, dynamic, {{12, 12, 16, 16, kGreen, 0.5f}});
    vkCmdSetDepthTestEnable(commands, VK_FALSE);
    vkCmdSetDepthBoundsTestEnable(commands, VK_TRUE);
    draw(commands, dynamic, {{0, 6, 16, 10, kBlue, 0}});
  });
  EXPECT_EQ(
      texels,
      painted(0,
              {{0, 0, 4, 16, kRed}, {4, 0, 8, 8, kGreen}, {12, 12, 16, 16, kGreen}, {0, 6, 4, 10, kBlue}}));
  EXPECT_EQ(read(depthStencil, VK_IMAGE_ASPECT_DEPTH_BIT),
            painted(bitsOf(0.5f), {{0, 0, 4, 16, bitsOf(0.75f)}, {4, 0, 8, 8, bitsOf(0.625f)}}));
}

TEST_F(FixedFunction, StencilStateIsTheSameInAPipelineAndInCommands) {
  const VkStencilOpState front{VK_STENCIL_OP_INVERT,
                               VK_STENCIL_OP_REPLACE,
                               VK_STENCIL_OP_INCREMENT_AND_WRAP,
                               VK_COMPARE_OP_EQUAL,
                               0x0f,
                               0xf3,
                               0xa5};
  const VkStencilOpState back{
      VK_STENCIL_OP_INVERT, VK_STENCIL_OP_ZERO, VK_STENCIL_OP_KEEP, VK_COMPARE_OP_EQUAL, 0xff, 0x0f, 0x45};
  PipelineRecipe recipe{.depthStencil = kDepthFormat};
  recipe.raster.frontFace = VK_FRONT_FACE_CLOCKWISE;
  recipe.tests.depthTestEnable = VK_TRUE;
  recipe.tests.depthCompareOp = VK_COMPARE_OP_LESS;
  PipelineRecipe dynamic = recipe;
  dynamic.dynamic = {VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE, VK_DYNAMIC_STATE_STENCIL_OP,
                     VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK, VK_DYNAMIC_STATE_STENCIL_WRITE_MASK,
                     VK_DYNAMIC_STATE_STENCIL_REFERENCE};
  recipe.tests.stencilTestEnable = VK_TRUE;
  recipe.tests.front = front;
  recipe.tests.back = back;
  for (VkPipeline each : {pipeline(recipe), pipeline(dynamic)}) {
    const Words texels = withTests([&](VkCommandBuffer commands) {
      vkCmdSetStencilTestEnable(commands, VK_TRUE);
      for (auto [faces, face] : {std::pair(kBothFaces, front), {VK_STENCIL_FACE_BACK_BIT, back}}) {
        vkCmdSetStencilOp(commands, faces, face.failOp, face.passOp, face.depthFailOp, face.compareOp);
        vkCmdSetStencilCompareMask(commands, faces, face.compareMask);
        vkCmdSetStencilWriteMask(commands, faces, face.writeMask);
        vkCmdSetStencilReference(commands, faces, face.reference);
      }
      // The last is mirrored, and so shows its back.
      draw(commands, each, {{0, 0, 4, 4, kRed, 0}, {4, 0, 8, 4, kRed, 1}, {12, 0, 8, 4, kRed, 0}});
    });
    EXPECT_EQ(texels, painted(0, {{0, 0, 4, 4, kRed}}));
    EXPECT_EQ(read(depthStencil, VK_IMAGE_ASPECT_STENCIL_BIT),
              painted(0x35, {{0, 0, 4, 4, 0xa5}, {4, 0, 8, 4, 0x36}, {8, 0, 12, 4, 0x3a}}));
  }
}

TEST_F(FixedFunction, BlendingAndLogicTakeTheirOperandsFromCommands) {
  PipelineRecipe blended{.dynamic = {VK_DYNAMIC_STATE_BLEND_CONSTANTS}};
  blended.blend = {VK_TRUE,
                   VK_BLEND_FACTOR_CONSTANT_COLOR,
                   VK_BLEND_FACTOR_ONE,
                   VK_BLEND_OP_ADD,
                   VK_BLEND_FACTOR_CONSTANT_ALPHA,
                   VK_BLEND_FACTOR_ONE,
                   VK_BLEND_OP_REVERSE_SUBTRACT,
                   0xb};
  PipelineRecipe logical{.dynamic = {VK_DYNAMIC_STATE_LOGIC_OP_EXT}};
  logical.blending.logicOpEnable = VK_TRUE;
  const Words texels = picture([&](VkCommandBuffer commands) {
    const float constants[] = {0.5f, 0.25f, 1, 0.125f};
    draw(commands, pipeline(), {{0, 0, 16, 16, 0x90030201}});
    vkCmdSetBlendConstants(commands, constants);
    draw(commands, pipeline(blended), {{0, 0, 8, 8, 0x80808080}});
    EXT(vkCmdSetLogicOpEXT)(commands, VK_LOGIC_OP_XOR);
    draw(commands, pipeline(logical), {{8, 8, 16, 16, 0xff0f0303}});
  });
  EXPECT_EQ(texels, painted(0x90030201, {{0, 0, 8, 8, 0x80032241}, {8, 8, 16, 16, 0x6f0c0102}}));
}

}  // namespace
}  // namespace rl::test
