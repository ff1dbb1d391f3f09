// Draws rectangles on small images, and works out what they should then hold.
#pragma once

#include <bit>

#include "vulkan/gpu.h"

namespace rl::test {

constexpr uint32_t kSide = 16;
constexpr VkFormat kColorFormat = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkFormat kDepthFormat = VK_FORMAT_D32_SFLOAT_S8_UINT;
constexpr VkImageLayout kGeneral = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkRect2D kWhole{{0, 0}, {kSide, kSide}};
constexpr uint32_t kRed = 0xff0000c0, kGreen = 0xff00c000, kBlue = 0xffc00000;
constexpr uint32_t kUntouched = 0x11111111;  // what a colour target holds at first

// An instance of shaders/box.vert.
struct Box {
  uint8_t left, top, right, bottom;
  uint32_t color;
  float depth = 0.5f;
};

// The texels of a layer on which the boxes are painted in order.
Words painted(uint32_t background, const std::vector<Box>& boxes = {});
Words joined(const std::vector<Words>& layers);
VkClearValue clearColor(uint32_t color);
VkImageUsageFlags usageOf(VkFormat format);
inline uint32_t bitsOf(float depth) { return std::bit_cast<uint32_t>(depth); }

struct Target {
  VkImage image;
  VkImageView view;
  uint32_t layers;
};

// Draws boxes as strips on the whole canvas, until a test changes it.
struct PipelineRecipe {
  std::vector<std::string> shaders{"box.vert", "shade.frag"};
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkRenderPass pass = VK_NULL_HANDLE;  // or else dynamic rendering, with these three
  uint32_t subpass = 0;
  std::vector<VkFormat> colors{kColorFormat};
  VkFormat depthStencil = VK_FORMAT_UNDEFINED;
  uint32_t viewMask = 0;

  VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
  VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  VkPipelineDepthStencilStateCreateInfo tests{VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
  VkPipelineColorBlendAttachmentState blend{.colorWriteMask = 0xf};
  VkPipelineColorBlendStateCreateInfo blending{VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO};
  std::vector<VkDynamicState> dynamic;
  std::function<void(VkGraphicsPipelineCreateInfo&)> amend = [](auto&) {};
  VkPipelineCache cache = VK_NULL_HANDLE;
};

class Canvas : public Gpu {
 protected:
  using Gpu::Gpu;
  void SetUp() override;

  // In the general layout.
  Target target(VkFormat format = kColorFormat, uint32_t layers = 1,
                VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT);
  // A word for each texel.
  Words read(const Target& target, VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT);

  VkResult tryPipeline(PipelineRecipe recipe, VkPipeline& made);
  VkPipeline pipeline(const PipelineRecipe& recipe = {});

  static VkRenderingAttachmentInfo loaded(const Target& target);
  static VkRenderingAttachmentInfo cleared(const Target& target, VkClearValue value);
  static VkRenderingInfo rendering(const VkRenderingAttachmentInfo* color,
                                   const VkRenderingAttachmentInfo* depthStencil = nullptr);
  void render(const VkRenderingInfo& info, const Recorder& recorder);
  // What a target that starts black holds in the end.
  Words picture(const Recorder& recorder);

  void bindBoxes(VkCommandBuffer commands, const std::vector<Box>& boxes);
  void draw(VkCommandBuffer commands, VkPipeline pipeline, const std::vector<Box>& boxes);
  VkCommandBuffer recordInside(VkCommandBufferInheritanceInfo inheritance, const Recorder& recorder);
  // Expects that all are available.
  Words resultsOf(VkQueryPool pool, uint32_t queries, uint32_t valuesEach = 1);

 private:
  VkPipelineCache shaders_ = VK_NULL_HANDLE;  // spares each test from compiling a shader twice
};

}  // namespace rl::test
