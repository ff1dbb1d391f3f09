#include "vulkan/drawing/graphics_state.h"

#include "vulkan/drawing/render_pass.h"
#include "vulkan/formats.h"
#include "vulkan/properties.h"

namespace rl::vulkan {
namespace {

struct UsedAttachments {
  bool color = false;
  bool depthStencil = false;
};

Result<UsedAttachments> attachmentsOf(const VkGraphicsPipelineCreateInfo& info) {
  if (info.renderPass) {
    if (info.subpass >= info.renderPass->subpasses.size())
      return invalidInput("a pipeline is for subpass ", info.subpass, ", which its render pass lacks");
    const Subpass& subpass = info.renderPass->subpasses[info.subpass];
    return UsedAttachments{std::ranges::any_of(subpass.colors, &SubpassTarget::isUsed),
                           subpass.depthStencil.isUsed()};
  }
  const auto* formats =
      findExtension<VkPipelineRenderingCreateInfo>(info, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
  if (!formats) return UsedAttachments{};
  auto isDefined = [](VkFormat format) { return format != VK_FORMAT_UNDEFINED; };
  return UsedAttachments{
      std::ranges::any_of(std::span(formats->pColorAttachmentFormats, formats->colorAttachmentCount),
                          isDefined),
      isDefined(formats->depthAttachmentFormat) || isDefined(formats->stencilAttachmentFormat)};
}

Status addAttribute(draw::VertexInput& input, const VkVertexInputAttributeDescription& attribute) {
  constexpr uint32_t kLocationSize = 16;
  const auto [location, binding, format, offset] = attribute;
  const std::vector<VkFormat> parts = attributePartsOf(format);
  if (parts.empty())
    return unsupported("vertex attribute ", location, " has the format ", format, ", which is not supported");
  if (location + parts.size() > draw::kMaxVertexAttributes || binding >= draw::kMaxVertexBindings ||
      offset > kMaxVertexOffset)
    return unsupported("vertex attribute ", location, " has a location, binding or offset past its limit");
  for (uint32_t i = 0; i < parts.size(); ++i)
    input.attributes[location + i] = {uint32_t(parts[i]), uint16_t(binding),
                                      uint16_t(offset + i * kLocationSize)};
  return {};
}

Result<draw::VertexInput> vertexInputOf(const VkPipelineVertexInputStateCreateInfo& info) {
  draw::VertexInput input;
  for (const auto& binding : std::span(info.pVertexBindingDescriptions, info.vertexBindingDescriptionCount)) {
    if (binding.binding >= draw::kMaxVertexBindings)
      return unsupported("vertex binding ", binding.binding, " is past the last, ",
                         draw::kMaxVertexBindings - 1);
    input.bindings[binding.binding] = {.stride = binding.stride,
                                       .perInstance = binding.inputRate == VK_VERTEX_INPUT_RATE_INSTANCE};
  }
  for (const auto& attribute :
       std::span(info.pVertexAttributeDescriptions, info.vertexAttributeDescriptionCount))
    RL_TRY(addAttribute(input, attribute));
  return input;
}

draw::Rasterisation rasterisationOf(const VkPipelineRasterizationStateCreateInfo& info) {
  return {.discard = bool(info.rasterizerDiscardEnable),
          .depthClamp = bool(info.depthClampEnable),
          .polygonMode = draw::PolygonMode(info.polygonMode),
          .cullMode = draw::CullMode(info.cullMode),
          .frontFace = draw::FrontFace(info.frontFace),
          .depthBias = {bool(info.depthBiasEnable), info.depthBiasConstantFactor, info.depthBiasClamp,
                        info.depthBiasSlopeFactor},
          .lineWidth = info.lineWidth};
}

Result<draw::Multisample> multisampleOf(const VkPipelineMultisampleStateCreateInfo& info) {
  if (!(info.rasterizationSamples & kAttachmentSampleCounts))
    return unsupported("a pipeline cannot have ", info.rasterizationSamples, " samples");
  return draw::Multisample{.samples = uint32_t(info.rasterizationSamples),
                           .sampleMask = info.pSampleMask ? *info.pSampleMask : ~0u,
                           .minSampleShading = info.sampleShadingEnable ? info.minSampleShading : 0,
                           .alphaToCoverage = bool(info.alphaToCoverageEnable),
                           .alphaToOne = bool(info.alphaToOneEnable)};
}

draw::StencilFace faceOf(const VkStencilOpState& face) {
  return {draw::StencilOp(face.failOp),    draw::StencilOp(face.passOp), draw::StencilOp(face.depthFailOp),
          draw::CompareOp(face.compareOp), uint8_t(face.compareMask),    uint8_t(face.writeMask),
          uint8_t(face.reference)};
}

draw::DepthStencil depthStencilOf(const VkPipelineDepthStencilStateCreateInfo& info) {
  return {.depthTest = bool(info.depthTestEnable),
          .depthWrite = bool(info.depthWriteEnable),
          .depthCompare = draw::CompareOp(info.depthCompareOp),
          .boundsTest = bool(info.depthBoundsTestEnable),
          .minBound = info.minDepthBounds,
          .maxBound = info.maxDepthBounds,
          .stencilTest = bool(info.stencilTestEnable),
          .front = faceOf(info.front),
          .back = faceOf(info.back)};
}

draw::AttachmentBlend attachmentBlendOf(const VkPipelineColorBlendAttachmentState& info) {
  auto equation = [](VkBlendFactor source, VkBlendFactor target, VkBlendOp op) {
    return draw::BlendEquation{draw::BlendFactor(source), draw::BlendFactor(target), draw::BlendOp(op)};
  };
  return {bool(info.blendEnable),
          equation(info.srcColorBlendFactor, info.dstColorBlendFactor, info.colorBlendOp),
          equation(info.srcAlphaBlendFactor, info.dstAlphaBlendFactor, info.alphaBlendOp),
          uint8_t(info.colorWriteMask)};
}

Result<draw::Blend> blendOf(const VkPipelineColorBlendStateCreateInfo& info) {
  RL_TRY(checkColorCount(info.attachmentCount));
  draw::Blend blend{.constants = std::to_array(info.blendConstants),
                    .logicOpEnable = bool(info.logicOpEnable),
                    .logicOp = draw::LogicOp(info.logicOp)};
  std::ranges::transform(std::span(info.pAttachments, info.attachmentCount), blend.attachments.begin(),
                         attachmentBlendOf);
  return blend;
}

void readViewport(const VkPipelineViewportStateCreateInfo& info, GraphicsState& state) {
  if (!state.isDynamic(VK_DYNAMIC_STATE_VIEWPORT) && info.viewportCount)
    state.fixed.viewport = viewportOf(*info.pViewports);
  if (!state.isDynamic(VK_DYNAMIC_STATE_SCISSOR) && info.scissorCount)
    state.fixed.scissor = rectOf(*info.pScissors);
}

// With one viewport, a count adds nothing.
VkDynamicState withoutCount(VkDynamicState part) {
  if (part == VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT) return VK_DYNAMIC_STATE_VIEWPORT;
  return part == VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT ? VK_DYNAMIC_STATE_SCISSOR : part;
}

}  // namespace

Result<draw::Topology> topologyOf(VkPrimitiveTopology topology) {
  if (topology > VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN)
    return unsupported("the topology ", topology, " is not supported");
  return draw::Topology(topology);
}

Result<GraphicsState> GraphicsState::make(const VkGraphicsPipelineCreateInfo& info) {
  if (!info.pVertexInputState || !info.pInputAssemblyState || !info.pRasterizationState)
    return invalidInput("a graphics pipeline lacks its vertex input, input assembly or rasterisation state");
  GraphicsState state;
  if (const VkPipelineDynamicStateCreateInfo* dynamic = info.pDynamicState)
    std::ranges::transform(std::span(dynamic->pDynamicStates, dynamic->dynamicStateCount),
                           std::back_inserter(state.dynamic), withoutCount);
  draw::State& fixed = state.fixed;
  fixed.vertexInput = RL_TRY(vertexInputOf(*info.pVertexInputState));
  fixed.topology = RL_TRY(topologyOf(info.pInputAssemblyState->topology));
  fixed.primitiveRestart = info.pInputAssemblyState->primitiveRestartEnable;
  fixed.rasterisation = rasterisationOf(*info.pRasterizationState);
  if (!state.mayRasterise()) return state;

  const UsedAttachments used = RL_TRY(attachmentsOf(info));
  if (info.pViewportState) readViewport(*info.pViewportState, state);
  if (info.pMultisampleState) fixed.multisample = RL_TRY(multisampleOf(*info.pMultisampleState));
  if (used.depthStencil && info.pDepthStencilState)
    fixed.depthStencil = depthStencilOf(*info.pDepthStencilState);
  if (used.color && info.pColorBlendState) fixed.blend = RL_TRY(blendOf(*info.pColorBlendState));
  return state;
}

}  // namespace rl::vulkan
