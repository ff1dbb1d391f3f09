// Commands that set fixed-function state, and how it overrides a pipeline's.
#include "vulkan/command_buffer.h"
#include "vulkan/drawing/graphics_state.h"
#include "vulkan/errors.h"

namespace rl::vulkan {
namespace {

using draw::DepthStencil;
using draw::Rasterisation;
using draw::State;
using draw::StencilFace;

template <class Part, class... Members>
void take(Part& to, const Part& from, Members Part::*... members) {
  ((to.*members = from.*members), ...);
}

void takeDynamic(VkDynamicState part, const State& from, State& to) {
  auto ofRaster = [&](auto... members) { take(to.rasterisation, from.rasterisation, members...); };
  auto ofBias = [&](auto... members) {
    take(to.rasterisation.depthBias, from.rasterisation.depthBias, members...);
  };
  auto ofTests = [&](auto... members) { take(to.depthStencil, from.depthStencil, members...); };
  auto ofFaces = [&](auto... members) {
    take(to.depthStencil.front, from.depthStencil.front, members...);
    take(to.depthStencil.back, from.depthStencil.back, members...);
  };
  switch (part) {
    case VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE:
      for (uint32_t i = 0; i < draw::kMaxVertexBindings; ++i)
        to.vertexInput.bindings[i].stride = from.vertexInput.bindings[i].stride;
      return;
    case VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY:
      return take(to, from, &State::topology);
    case VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE:
      return take(to, from, &State::primitiveRestart);
    case VK_DYNAMIC_STATE_VIEWPORT:
      return take(to, from, &State::viewport);
    case VK_DYNAMIC_STATE_SCISSOR:
      return take(to, from, &State::scissor);
    case VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE:
      return ofRaster(&Rasterisation::discard);
    case VK_DYNAMIC_STATE_CULL_MODE:
      return ofRaster(&Rasterisation::cullMode);
    case VK_DYNAMIC_STATE_FRONT_FACE:
      return ofRaster(&Rasterisation::frontFace);
    case VK_DYNAMIC_STATE_LINE_WIDTH:
      return ofRaster(&Rasterisation::lineWidth);
    case VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE:
      return ofBias(&draw::DepthBias::enable);
    case VK_DYNAMIC_STATE_DEPTH_BIAS:
      return ofBias(&draw::DepthBias::constantFactor, &draw::DepthBias::clamp, &draw::DepthBias::slopeFactor);
    case VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE:
      return ofTests(&DepthStencil::depthTest);
    case VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE:
      return ofTests(&DepthStencil::depthWrite);
    case VK_DYNAMIC_STATE_DEPTH_COMPARE_OP:
      return ofTests(&DepthStencil::depthCompare);
    case VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE:
      return ofTests(&DepthStencil::boundsTest);
    case VK_DYNAMIC_STATE_DEPTH_BOUNDS:
      return ofTests(&DepthStencil::minBound, &DepthStencil::maxBound);
    case VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE:
      return ofTests(&DepthStencil::stencilTest);
    case VK_DYNAMIC_STATE_STENCIL_OP:
      return ofFaces(&StencilFace::fail, &StencilFace::pass, &StencilFace::depthFail, &StencilFace::compare);
    case VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK:
      return ofFaces(&StencilFace::compareMask);
    case VK_DYNAMIC_STATE_STENCIL_WRITE_MASK:
      return ofFaces(&StencilFace::writeMask);
    case VK_DYNAMIC_STATE_STENCIL_REFERENCE:
      return ofFaces(&StencilFace::reference);
    case VK_DYNAMIC_STATE_BLEND_CONSTANTS:
      return take(to.blend, from.blend, &draw::Blend::constants);
    case VK_DYNAMIC_STATE_LOGIC_OP_EXT:
      return take(to.blend, from.blend, &draw::Blend::logicOp);
    default:
      return;
  }
}

State& stateOf(VkCommandBuffer commands) { return commands->state().changeDrawing(); }
Rasterisation& rasterOf(VkCommandBuffer commands) { return stateOf(commands).rasterisation; }
DepthStencil& testsOf(VkCommandBuffer commands) { return stateOf(commands).depthStencil; }

template <class Member>
void setFaces(VkCommandBuffer commands, VkStencilFaceFlags faces, Member StencilFace::* member,
              uint32_t value) {
  if (faces & VK_STENCIL_FACE_FRONT_BIT) testsOf(commands).front.*member = Member(value);
  if (faces & VK_STENCIL_FACE_BACK_BIT) testsOf(commands).back.*member = Member(value);
}

}  // namespace

State GraphicsState::with(const State& set) const {
  State state = fixed;
  for (uint32_t i = 0; i < draw::kMaxVertexBindings; ++i)
    state.vertexInput.bindings[i].buffer = set.vertexInput.bindings[i].buffer;
  for (VkDynamicState part : dynamic) takeDynamic(part, set, state);
  return state;
}

void vkCmdSetPrimitiveTopology(VkCommandBuffer commands, VkPrimitiveTopology topology) {
  const Result<draw::Topology> known = topologyOf(topology);
  if (!known) return commands->fail(report(known.error()));
  stateOf(commands).topology = *known;
}

void vkCmdSetPrimitiveRestartEnable(VkCommandBuffer commands, VkBool32 enable) {
  stateOf(commands).primitiveRestart = enable;
}

// It comes with its extension, though only tessellation could use it.
void vkCmdSetPatchControlPointsEXT(VkCommandBuffer, uint32_t) {}

void vkCmdSetViewport(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkViewport* viewports) {
  if (first == 0 && count > 0) stateOf(commands).viewport = viewportOf(*viewports);
}

void vkCmdSetViewportWithCount(VkCommandBuffer commands, uint32_t count, const VkViewport* viewports) {
  vkCmdSetViewport(commands, 0, count, viewports);
}

void vkCmdSetScissor(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkRect2D* scissors) {
  if (first == 0 && count > 0) stateOf(commands).scissor = rectOf(*scissors);
}

void vkCmdSetScissorWithCount(VkCommandBuffer commands, uint32_t count, const VkRect2D* scissors) {
  vkCmdSetScissor(commands, 0, count, scissors);
}

void vkCmdSetRasterizerDiscardEnable(VkCommandBuffer commands, VkBool32 enable) {
  rasterOf(commands).discard = enable;
}

void vkCmdSetCullMode(VkCommandBuffer commands, VkCullModeFlags mode) {
  rasterOf(commands).cullMode = draw::CullMode(mode);
}

void vkCmdSetFrontFace(VkCommandBuffer commands, VkFrontFace face) {
  rasterOf(commands).frontFace = draw::FrontFace(face);
}

void vkCmdSetLineWidth(VkCommandBuffer commands, float width) { rasterOf(commands).lineWidth = width; }

void vkCmdSetDepthBiasEnable(VkCommandBuffer commands, VkBool32 enable) {
  rasterOf(commands).depthBias.enable = enable;
}

void vkCmdSetDepthBias(VkCommandBuffer commands, float constantFactor, float clamp, float slopeFactor) {
  draw::DepthBias& bias = rasterOf(commands).depthBias;
  bias = {bias.enable, constantFactor, clamp, slopeFactor};
}

void vkCmdSetDepthTestEnable(VkCommandBuffer commands, VkBool32 enable) {
  testsOf(commands).depthTest = enable;
}

void vkCmdSetDepthWriteEnable(VkCommandBuffer commands, VkBool32 enable) {
  testsOf(commands).depthWrite = enable;
}

void vkCmdSetDepthCompareOp(VkCommandBuffer commands, VkCompareOp op) {
  testsOf(commands).depthCompare = draw::CompareOp(op);
}

void vkCmdSetDepthBoundsTestEnable(VkCommandBuffer commands, VkBool32 enable) {
  testsOf(commands).boundsTest = enable;
}

void vkCmdSetDepthBounds(VkCommandBuffer commands, float least, float most) {
  testsOf(commands).minBound = least;
  testsOf(commands).maxBound = most;
}

void vkCmdSetStencilTestEnable(VkCommandBuffer commands, VkBool32 enable) {
  testsOf(commands).stencilTest = enable;
}

void vkCmdSetStencilOp(VkCommandBuffer commands, VkStencilFaceFlags faces, VkStencilOp fail, VkStencilOp pass,
                       VkStencilOp depthFail, VkCompareOp compare) {
  setFaces(commands, faces, &StencilFace::fail, fail);
  setFaces(commands, faces, &StencilFace::pass, pass);
  setFaces(commands, faces, &StencilFace::depthFail, depthFail);
  setFaces(commands, faces, &StencilFace::compare, compare);
}

void vkCmdSetStencilCompareMask(VkCommandBuffer commands, VkStencilFaceFlags faces, uint32_t mask) {
  setFaces(commands, faces, &StencilFace::compareMask, mask);
}

void vkCmdSetStencilWriteMask(VkCommandBuffer commands, VkStencilFaceFlags faces, uint32_t mask) {
  setFaces(commands, faces, &StencilFace::writeMask, mask);
}

void vkCmdSetStencilReference(VkCommandBuffer commands, VkStencilFaceFlags faces, uint32_t reference) {
  setFaces(commands, faces, &StencilFace::reference, reference);
}

void vkCmdSetBlendConstants(VkCommandBuffer commands, const float constants[4]) {
  std::copy_n(constants, 4, stateOf(commands).blend.constants.begin());
}

void vkCmdSetLogicOpEXT(VkCommandBuffer commands, VkLogicOp op) {
  stateOf(commands).blend.logicOp = draw::LogicOp(op);
}

}  // namespace rl::vulkan
