// The cases that draw.
#include <array>
#include <fstream>

#include "case.h"
#include "drawings.h"
#include "resources.h"

namespace {

constexpr VkFormat kColorFormat = VK_FORMAT_B8G8R8A8_UNORM, kDepthFormat = VK_FORMAT_D32_SFLOAT;

class Bench {
 public:
  explicit Bench(const Case& what)
      : options_(what.options),
        samples_(VkSampleCountFlagBits(what.count)),
        area_{{}, {options_.width, options_.height}},
        drawing_(makeDrawing(options_.scene)),
        gpu_(true, std::getenv("WIDE_VALIDATE")),
        vertices_(gpu_.upload(drawing_.vertices, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT)),
        indices_(gpu_.upload(drawing_.indices, VK_BUFFER_USAGE_INDEX_BUFFER_BIT)) {
    createPass();
    createDescriptors();
  }

  Result run() {
    Result result;
    result.compile = measure([&] { createPipeline(); });
    runFrames(options_, result,
              [&](uint32_t) { gpu_.submit([&](VkCommandBuffer commands) { record(commands); }); });
    std::vector<std::array<uint8_t, 4>> texels(options_.width * options_.height);
    gpu_.download(picture_, texels.data(), sizeof texels[0]);
    // Drivers may round each blend differently, so dark pixels get the same leeway as bright ones.
    for (auto [b, g, r, a] : texels)
      result.image.push_back({Vec3{float(r), float(g), float(b)} * (1 / 255.0f) + splat(1)});
    return result;
  }

 private:
  template <class Handle, class Info>
  Handle create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*), auto destroy,
                const std::type_identity_t<Info>& info) {
    Handle handle;
    CHECK(make(gpu_.device, &info, nullptr, &handle));
    gpu_.atExit([=, device = gpu_.device] { destroy(device, handle, nullptr); });
    return handle;
  }

  void createPass() {
    std::vector<VkAttachmentDescription> attachments;
    std::vector<VkImageView> views;
    auto attach = [&](VkFormat format, VkImageUsageFlags usage, VkSampleCountFlagBits samples,
                      VkAttachmentLoadOp load, VkImageLayout layout) {
      Image image = gpu_.image({options_.width, options_.height, 1}, format,
                               usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, 1, samples);
      bool isPicture = format == kColorFormat && samples == VK_SAMPLE_COUNT_1_BIT;
      if (isPicture) picture_ = image;
      views.push_back(image.view);
      attachments.push_back({0, format, samples, load,
                             isPicture ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE,
                             VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_ATTACHMENT_STORE_OP_DONT_CARE,
                             VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL});
      return VkAttachmentReference{uint32_t(views.size() - 1), layout};
    };
    VkAttachmentReference color =
        attach(kColorFormat, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, samples_, VK_ATTACHMENT_LOAD_OP_CLEAR,
               VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    VkAttachmentReference depth{VK_ATTACHMENT_UNUSED}, resolved{VK_ATTACHMENT_UNUSED};
    if (drawing_.isSolid)
      depth = attach(kDepthFormat, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, samples_,
                     VK_ATTACHMENT_LOAD_OP_CLEAR, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    if (samples_ != VK_SAMPLE_COUNT_1_BIT)
      resolved = attach(kColorFormat, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_SAMPLE_COUNT_1_BIT,
                        VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    VkSubpassDescription subpass{.colorAttachmentCount = 1,
                                 .pColorAttachments = &color,
                                 .pResolveAttachments = &resolved,
                                 .pDepthStencilAttachment = &depth};
    pass_ = create(vkCreateRenderPass, vkDestroyRenderPass,
                   {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, uint32_t(views.size()),
                    attachments.data(), 1, &subpass});
    framebuffer_ = create(vkCreateFramebuffer, vkDestroyFramebuffer,
                          {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass_,
                           uint32_t(views.size()), views.data(), options_.width, options_.height, 1});
  }

  void createDescriptors() {
    constexpr VkDescriptorType kType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    VkDescriptorSetLayoutBinding binding{0, kType, 1, VK_SHADER_STAGE_FRAGMENT_BIT};
    VkDescriptorSetLayout setLayout =
        create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
               {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1, &binding});
    VkPushConstantRange pushed{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(Drawing::Placement)};
    layout_ = create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                     {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &setLayout, 1, &pushed});
    VkDescriptorPoolSize size{kType, 1};
    VkDescriptorPool pool = create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                   {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size});
    VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                           &setLayout};
    CHECK(vkAllocateDescriptorSets(gpu_.device, &allocation, &set_));
    VkDescriptorImageInfo texture{trilinearSampler(gpu_), smoothTexture(gpu_, 0).view,
                                  VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    VkWriteDescriptorSet write{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set_, 0, 0, 1, kType, &texture};
    vkUpdateDescriptorSets(gpu_.device, 1, &write, 0, nullptr);
  }

  VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind, const std::string& file) {
    std::ifstream in(options_.shaders + "/draw-" + file + ".spv", std::ios::binary);
    if (!in) throw std::runtime_error("there is no shader draw-" + file);
    std::vector<char> code(std::istreambuf_iterator<char>(in), {});
    VkShaderModule module = create(vkCreateShaderModule, vkDestroyShaderModule,
                                   {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size(),
                                    reinterpret_cast<const uint32_t*>(code.data())});
    return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, kind, module, "main"};
  }

  void createPipeline() {
    const VkPipelineShaderStageCreateInfo stages[] = {
        stage(VK_SHADER_STAGE_VERTEX_BIT, "place.vert"),
        stage(VK_SHADER_STAGE_FRAGMENT_BIT, options_.workload + ".frag")};
    const VkVertexInputBindingDescription binding{0, sizeof(Drawing::Vertex)};
    const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Drawing::Vertex, position)},
        {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Drawing::Vertex, normal)},
        {2, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(Drawing::Vertex, u)}};
    const VkPipelineVertexInputStateCreateInfo input{
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 1, &binding, 3, attributes};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0,
        VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport viewport{0, 0, float(options_.width), float(options_.height), 0, 1};
    const VkPipelineViewportStateCreateInfo view{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &area_};
    const VkPipelineRasterizationStateCreateInfo rasterization{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = drawing_.isSolid ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample{
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, nullptr, 0, samples_};
    const VkPipelineDepthStencilStateCreateInfo depth{
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        nullptr,
        0,
        drawing_.isSolid,
        drawing_.isSolid,
        VK_COMPARE_OP_LESS};
    const VkPipelineColorBlendAttachmentState over{drawing_.blends,
                                                   VK_BLEND_FACTOR_SRC_ALPHA,
                                                   VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                   VK_BLEND_OP_ADD,
                                                   VK_BLEND_FACTOR_ONE,
                                                   VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                   VK_BLEND_OP_ADD,
                                                   15};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &over};
    const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            nullptr,
                                            0,
                                            2,
                                            stages,
                                            &input,
                                            &assembly,
                                            nullptr,
                                            &view,
                                            &rasterization,
                                            &multisample,
                                            &depth,
                                            &blend,
                                            nullptr,
                                            layout_,
                                            pass_};
    CHECK(vkCreateGraphicsPipelines(gpu_.device, nullptr, 1, &info, nullptr, &pipeline_));
    gpu_.atExit(
        [device = gpu_.device, pipeline = pipeline_] { vkDestroyPipeline(device, pipeline, nullptr); });
  }

  void record(VkCommandBuffer commands) const {
    const VkClearValue clears[] = {{.color = {{0.1f, 0.2f, 0.3f, 1}}}, {.depthStencil = {1, 0}}};
    const VkRenderPassBeginInfo begin{
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass_, framebuffer_, area_, 2, clears};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &set_, 0, nullptr);
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices_->handle, &vertices_->offset);
    vkCmdBindIndexBuffer(commands, indices_->handle, indices_->offset, VK_INDEX_TYPE_UINT32);
    for (const Drawing::Placement& placement : drawing_.placements) {
      vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof placement, &placement);
      vkCmdDrawIndexed(commands, drawing_.indices.size(), 1, 0, 0, 0);
    }
    vkCmdEndRenderPass(commands);
  }

  const Options& options_;
  VkSampleCountFlagBits samples_;
  VkRect2D area_;
  Drawing drawing_;
  Gpu gpu_;
  std::unique_ptr<Buffer> vertices_, indices_;
  Image picture_{};
  VkRenderPass pass_{};
  VkFramebuffer framebuffer_{};
  VkPipelineLayout layout_{};
  VkDescriptorSet set_{};
  VkPipeline pipeline_{};
};

}  // namespace

int main(int argc, char** argv) {
  return runCase(argc, argv, [](const Case& what) { return Bench(what).run(); });
}
