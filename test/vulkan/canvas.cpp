#include "vulkan/canvas.h"

namespace rl::test {
namespace {

constexpr VkVertexInputBindingDescription kBindings[] = {{0, 2 * sizeof(float), VK_VERTEX_INPUT_RATE_VERTEX},
                                                         {1, sizeof(Box), VK_VERTEX_INPUT_RATE_INSTANCE}};
constexpr VkVertexInputAttributeDescription kAttributes[] = {
    {0, 0, VK_FORMAT_R32G32_SFLOAT, 0},
    {1, 1, VK_FORMAT_R8G8B8A8_UINT, offsetof(Box, left)},
    {2, 1, VK_FORMAT_R32_SFLOAT, offsetof(Box, depth)},
    {3, 1, kColorFormat, offsetof(Box, color)}};

}  // namespace

Words painted(uint32_t background, const std::vector<Box>& boxes) {
  Words texels(kSide * kSide, background);
  for (const Box& box : boxes)
    for (uint32_t y = box.top; y < box.bottom; ++y)
      for (uint32_t x = box.left; x < box.right; ++x) texels[y * kSide + x] = box.color;
  return texels;
}

Words joined(const std::vector<Words>& layers) {
  Words texels;
  for (const Words& layer : layers) texels.insert(texels.end(), layer.begin(), layer.end());
  return texels;
}

VkClearValue clearColor(uint32_t color) {
  VkClearValue value;
  for (int i = 0; i < 4; ++i) value.color.float32[i] = (color >> 8 * i & 0xff) / 255.0f;
  return value;
}

VkImageUsageFlags usageOf(VkFormat format) {
  return VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
         VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT |
         (format == kDepthFormat ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                 : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
}

void Canvas::SetUp() {
  if (isDiscrete()) GTEST_SKIP() << "only the CPU draws";
  // Pipelines share a few shaders, and so leave some of their outputs unused.
  tolerate("UNASSIGNED-CoreValidation-Shader-OutputNotConsumed");
  shaders_ =
      make(vkCreatePipelineCache, vkDestroyPipelineCache, {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO});
}

Target Canvas::target(VkFormat format, uint32_t layers, VkSampleCountFlagBits samples) {
  const bool isDepth = format == kDepthFormat;
  const VkImageAspectFlags aspects =
      isDepth ? VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  VkImage handle = boundImage({.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = {kSide, kSide, 1},
                               .mipLevels = 1,
                               .arrayLayers = layers,
                               .samples = samples,
                               .usage = usageOf(format)},
                              aspects);
  const VkImageSubresourceRange all{aspects, 0, 1, 0, layers};
  const VkClearValue color = clearColor(kUntouched);
  const VkClearDepthStencilValue far{1, 0};
  run([&](VkCommandBuffer commands) {
    if (isDepth)
      vkCmdClearDepthStencilImage(commands, handle, kGeneral, &far, 1, &all);
    else
      vkCmdClearColorImage(commands, handle, kGeneral, &color.color, 1, &all);
  });
  VkImageView whole = make(vkCreateImageView, vkDestroyImageView,
                           {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                            .image = handle,
                            .viewType = layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
                            .format = format,
                            .subresourceRange = all});
  return {handle, whole, layers};
}

Words Canvas::read(const Target& target, VkImageAspectFlags aspect) {
  const size_t count = kSide * kSide * target.layers;
  const Buffer texels = zeros(count);
  const VkBufferImageCopy copy{.imageSubresource = {aspect, 0, 0, target.layers},
                               .imageExtent = {kSide, kSide, 1}};
  run([&](VkCommandBuffer commands) {
    vkCmdCopyImageToBuffer(commands, target.image, kGeneral, texels.handle, 1, &copy);
  });
  if (aspect != VK_IMAGE_ASPECT_STENCIL_BIT) return texels.read();
  const std::vector bytes = texels.read<uint8_t>();
  return {bytes.begin(), bytes.begin() + count};
}

VkResult Canvas::tryPipeline(PipelineRecipe recipe, VkPipeline& made) {
  std::vector<VkPipelineShaderStageCreateInfo> stages(recipe.shaders.size());
  std::ranges::transform(recipe.shaders, stages.begin(),
                         [&](const std::string& file) { return stage(file); });
  VkPipelineVertexInputStateCreateInfo input{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 2, kBindings, 4, kAttributes};
  if (recipe.shaders.front() != "box.vert") input = {input.sType};
  const VkViewport viewport{0, 0, kSide, kSide, 0, 1};
  const uint32_t count = !std::ranges::count(recipe.dynamic, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT);
  const VkPipelineViewportStateCreateInfo viewports{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, count, &viewport, count, &kWhole};
  const std::vector blends(recipe.colors.size(), recipe.blend);
  recipe.blending.attachmentCount = blends.size();
  recipe.blending.pAttachments = blends.data();
  const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 nullptr, 0, uint32_t(recipe.dynamic.size()),
                                                 recipe.dynamic.data()};
  const VkPipelineRenderingCreateInfo formats{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                              .viewMask = recipe.viewMask,
                                              .colorAttachmentCount = uint32_t(recipe.colors.size()),
                                              .pColorAttachmentFormats = recipe.colors.data(),
                                              .depthAttachmentFormat = recipe.depthStencil,
                                              .stencilAttachmentFormat = recipe.depthStencil};
  VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                    .pNext = recipe.pass ? nullptr : &formats,
                                    .stageCount = uint32_t(stages.size()),
                                    .pStages = stages.data(),
                                    .pVertexInputState = &input,
                                    .pInputAssemblyState = &recipe.assembly,
                                    .pViewportState = &viewports,
                                    .pRasterizationState = &recipe.raster,
                                    .pMultisampleState = &recipe.multisample,
                                    .pDepthStencilState = &recipe.tests,
                                    .pColorBlendState = &recipe.blending,
                                    .pDynamicState = &dynamic,
                                    .layout = recipe.layout ? recipe.layout : pipelineLayout(),
                                    .renderPass = recipe.pass,
                                    .subpass = recipe.subpass};
  recipe.amend(info);
  const VkResult result =
      vkCreateGraphicsPipelines(device, recipe.cache ? recipe.cache : shaders_, 1, &info, nullptr, &made);
  for (const VkPipelineShaderStageCreateInfo& shader : stages) destroy(shader.module);
  if (made) own(made, vkDestroyPipeline);
  return result;
}

VkPipeline Canvas::pipeline(const PipelineRecipe& recipe) {
  VkPipeline made;
  CHECK_VK(tryPipeline(recipe, made));
  return made;
}

VkRenderingAttachmentInfo Canvas::loaded(const Target& target) {
  return {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, nullptr, target.view, kGeneral};
}

VkRenderingAttachmentInfo Canvas::cleared(const Target& target, VkClearValue value) {
  VkRenderingAttachmentInfo info = loaded(target);
  info.loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
  info.clearValue = value;
  return info;
}

VkRenderingInfo Canvas::rendering(const VkRenderingAttachmentInfo* color,
                                  const VkRenderingAttachmentInfo* depthStencil) {
  return {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
          .renderArea = kWhole,
          .layerCount = 1,
          .colorAttachmentCount = color != nullptr,
          .pColorAttachments = color,
          .pDepthAttachment = depthStencil,
          .pStencilAttachment = depthStencil};
}

void Canvas::render(const VkRenderingInfo& info, const Recorder& recorder) {
  run([&](VkCommandBuffer commands) {
    vkCmdBeginRendering(commands, &info);
    recorder(commands);
    vkCmdEndRendering(commands);
  });
}

Words Canvas::picture(const Recorder& recorder) {
  const Target color = target();
  const VkRenderingAttachmentInfo attachment = cleared(color, {});
  render(rendering(&attachment), recorder);
  return read(color);
}

void Canvas::bindBoxes(VkCommandBuffer commands, const std::vector<Box>& boxes) {
  const VkBuffer buffers[] = {upload<float>({9, 9, 0, 0, 1, 0, 0, 1, 1, 1}).handle, upload(boxes).handle};
  const VkDeviceSize offsets[] = {2 * sizeof(float), 0};
  vkCmdBindVertexBuffers(commands, 0, 2, buffers, offsets);
}

void Canvas::draw(VkCommandBuffer commands, VkPipeline pipeline, const std::vector<Box>& boxes) {
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  bindBoxes(commands, boxes);
  vkCmdDraw(commands, 4, boxes.size(), 0, 0);
}

VkCommandBuffer Canvas::recordInside(VkCommandBufferInheritanceInfo inheritance, const Recorder& recorder) {
  inheritance.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO;
  VkCommandBuffer commands =
      begin(VK_COMMAND_BUFFER_LEVEL_SECONDARY,
            VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT | VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
            inheritance);
  recorder(commands);
  CHECK_VK(vkEndCommandBuffer(commands));
  return commands;
}

Words Canvas::resultsOf(VkQueryPool pool, uint32_t queries, uint32_t valuesEach) {
  Words values(queries * valuesEach);
  const size_t stride = valuesEach * sizeof(uint32_t);
  CHECK_VK(vkGetQueryPoolResults(device, pool, 0, queries, queries * stride, values.data(), stride, 0));
  return values;
}

}  // namespace rl::test
