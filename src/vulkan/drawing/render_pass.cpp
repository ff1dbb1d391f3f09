#include "vulkan/drawing/render_pass.h"

#include "vulkan/command_buffer.h"
#include "vulkan/device.h"
#include "vulkan/errors.h"
#include "vulkan/formats.h"

struct VkFramebuffer_T {
  std::vector<VkImageView> views;  // none if it is imageless
  uint32_t layers;
};

namespace rl::vulkan {
namespace {

void readExtensions(const VkRenderPassCreateInfo& info, uint32_t index, Subpass& subpass) {
  const auto* views = findExtension<VkRenderPassMultiviewCreateInfo>(
      info, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
  if (views && index < views->subpassCount) subpass.viewMask = views->pViewMasks[index];
}

void readExtensions(const VkRenderPassCreateInfo2& info, uint32_t index, Subpass& subpass) {
  subpass.viewMask = info.pSubpasses[index].viewMask;
  const auto* resolve = findExtension<VkSubpassDescriptionDepthStencilResolve>(
      info.pSubpasses[index], VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
  if (!resolve || !resolve->pDepthStencilResolveAttachment) return;
  subpass.depthStencil.resolve = resolve->pDepthStencilResolveAttachment->attachment;
  subpass.depthResolve = resolve->depthResolveMode;
  subpass.stencilResolve = resolve->stencilResolveMode;
}

template <class CreateInfo>
Result<Subpass> subpassOf(const CreateInfo& info, uint32_t index) {
  const auto& from = info.pSubpasses[index];
  RL_TRY(checkColorCount(from.colorAttachmentCount));
  Subpass subpass;
  for (uint32_t i = 0; i < from.colorAttachmentCount; ++i)
    subpass.colors.push_back(
        {from.pColorAttachments[i].attachment,
         from.pResolveAttachments ? from.pResolveAttachments[i].attachment : VK_ATTACHMENT_UNUSED});
  if (from.pDepthStencilAttachment)
    subpass.depthStencil.attachment = from.pDepthStencilAttachment->attachment;
  readExtensions(info, index, subpass);
  return subpass;
}

template <class Description>
std::vector<uint32_t> attachmentsUsedBy(const Subpass& subpass, const Description& description) {
  std::vector used{subpass.depthStencil.attachment, subpass.depthStencil.resolve};
  for (const SubpassTarget& color : subpass.colors)
    used.insert(used.end(), {color.attachment, color.resolve});
  for (const auto& input : std::span(description.pInputAttachments, description.inputAttachmentCount))
    used.push_back(input.attachment);
  std::erase(used, VK_ATTACHMENT_UNUSED);
  return used;
}

template <class Description>
void addClears(Subpass& subpass, uint32_t index, const Description& attachment, uint32_t viewMask) {
  for (const Plane& plane : planesOf(attachment.format)) {
    const bool isStencil = plane.aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
    if ((isStencil ? attachment.stencilLoadOp : attachment.loadOp) == VK_ATTACHMENT_LOAD_OP_CLEAR)
      subpass.clears.push_back({index, plane.aspect, viewMask});
  }
}

template <class CreateInfo>
Result<VkRenderPass_T> renderPassOf(Device& device, const CreateInfo& info) {
  RL_TRY(drawingOf(device));
  VkRenderPass_T pass{info.attachmentCount};
  std::vector<uint32_t> loadedViews(info.attachmentCount);
  for (uint32_t i = 0; i < info.subpassCount; ++i) {
    Subpass& subpass = pass.subpasses.emplace_back(RL_TRY(subpassOf(info, i)));
    const uint32_t views = subpass.viewMask ? subpass.viewMask : ~0u;
    for (uint32_t index : attachmentsUsedBy(subpass, info.pSubpasses[i])) {
      if (index >= info.attachmentCount)
        return invalidInput("subpass ", i, " uses attachment ", index, " of ", info.attachmentCount);
      if (const uint32_t fresh = views & ~loadedViews[index])
        addClears(subpass, index, info.pAttachments[index], fresh & subpass.viewMask);
      loadedViews[index] |= views;
    }
  }
  return pass;
}

VkResult createFrom(Result<VkRenderPass_T> made, VkRenderPass* pass) {
  return made ? create(pass, std::move(*made)) : report(made.error(), VK_ERROR_FEATURE_NOT_PRESENT);
}

// As dynamic rendering takes them.
class SubpassAttachments {
 public:
  SubpassAttachments(const RenderPassInstance& instance, const Subpass& subpass)
      : instance_(instance),
        subpass_(subpass),
        depth_(attachmentOf(subpass.depthStencil, subpass.depthResolve)),
        stencil_(attachmentOf(subpass.depthStencil, subpass.stencilResolve)) {
    for (const SubpassTarget& color : subpass.colors)
      colors_.push_back(attachmentOf(color, VK_RESOLVE_MODE_AVERAGE_BIT));
  }

  // Fails unless the subpass draws to just what is to be cleared.
  bool tryClear(const FirstClear& clear) {
    VkRenderingAttachmentInfo* target = find(clear);
    if (!target || clear.viewMask != subpass_.viewMask) return false;
    target->loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
    target->clearValue = instance_.clearValues[clear.attachment];
    return true;
  }

  void begin(VkCommandBuffer commands) const {
    const VkRenderingInfo info{.renderArea = instance_.area,
                               .layerCount = instance_.layers,
                               .viewMask = subpass_.viewMask,
                               .colorAttachmentCount = uint32_t(colors_.size()),
                               .pColorAttachments = colors_.data(),
                               .pDepthAttachment = &depth_,
                               .pStencilAttachment = &stencil_};
    vkCmdBeginRendering(commands, &info);
  }

 private:
  VkRenderingAttachmentInfo attachmentOf(const SubpassTarget& target, VkResolveModeFlagBits mode) const {
    auto viewOf = [&](uint32_t index) {
      return index == VK_ATTACHMENT_UNUSED ? nullptr : instance_.views[index];
    };
    return {.imageView = viewOf(target.attachment),
            .resolveMode = mode,
            .resolveImageView = viewOf(target.resolve)};
  }

  VkRenderingAttachmentInfo* find(const FirstClear& clear) {
    if (clear.attachment == subpass_.depthStencil.attachment)
      return clear.aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? &depth_ : &stencil_;
    const auto color = std::ranges::find(subpass_.colors, clear.attachment, &SubpassTarget::attachment);
    return color == subpass_.colors.end() ? nullptr : &colors_[color - subpass_.colors.begin()];
  }

  const RenderPassInstance& instance_;
  const Subpass& subpass_;
  VkRenderingAttachmentInfo depth_, stencil_;
  std::vector<VkRenderingAttachmentInfo> colors_;
};

void clearApart(VkCommandBuffer commands, const RenderPassInstance& instance, const FirstClear& clear) {
  Subpass alone{.viewMask = clear.viewMask};
  (clear.aspect == VK_IMAGE_ASPECT_COLOR_BIT ? alone.colors.emplace_back()
                                             : alone.depthStencil) = {clear.attachment};
  SubpassAttachments attachments(instance, alone);
  attachments.tryClear(clear);
  attachments.begin(commands);
  vkCmdEndRendering(commands);
}

void beginSubpass(VkCommandBuffer commands) {
  const RenderPassInstance& instance = commands->state().renderPass;
  if (!instance.pass || instance.subpass >= instance.pass->subpasses.size())
    return commands->fail(
        report(invalidInput("no render pass with a subpass ", instance.subpass, " has begun")));
  const Subpass& subpass = instance.pass->subpasses[instance.subpass];
  SubpassAttachments attachments(instance, subpass);
  for (const FirstClear& clear : subpass.clears)
    if (!attachments.tryClear(clear)) clearApart(commands, instance, clear);
  attachments.begin(commands);
}

}  // namespace

Status checkColorCount(uint32_t count) {
  if (count <= draw::kMaxColorAttachments) return {};
  return unsupported(count, " colour attachments are more than ", draw::kMaxColorAttachments);
}

VkResult vkCreateRenderPass(VkDevice device, const VkRenderPassCreateInfo* info, const VkAllocationCallbacks*,
                            VkRenderPass* pass) {
  return createFrom(renderPassOf(device->backEnd(), *info), pass);
}

VkResult vkCreateRenderPass2(VkDevice device, const VkRenderPassCreateInfo2* info,
                             const VkAllocationCallbacks*, VkRenderPass* pass) {
  return createFrom(renderPassOf(device->backEnd(), *info), pass);
}

void vkDestroyRenderPass(VkDevice, VkRenderPass pass, const VkAllocationCallbacks*) { delete pass; }

void vkGetRenderAreaGranularity(VkDevice, VkRenderPass, VkExtent2D* granularity) { *granularity = {1, 1}; }

VkResult vkCreateFramebuffer(VkDevice, const VkFramebufferCreateInfo* info, const VkAllocationCallbacks*,
                             VkFramebuffer* framebuffer) {
  std::vector<VkImageView> views;
  if (!(info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT))
    views.assign(info->pAttachments, info->pAttachments + info->attachmentCount);
  return create(framebuffer, std::move(views), info->layers);
}

void vkDestroyFramebuffer(VkDevice, VkFramebuffer framebuffer, const VkAllocationCallbacks*) {
  delete framebuffer;
}

void vkCmdBeginRenderPass(VkCommandBuffer commands, const VkRenderPassBeginInfo* info, VkSubpassContents) {
  RenderPassInstance& instance = commands->state().renderPass;
  instance = {.pass = info->renderPass,
              .views = info->framebuffer->views,
              .area = renderAreaOf(*info),
              .layers = info->framebuffer->layers};
  const auto* given = findExtension<VkRenderPassAttachmentBeginInfo>(
      *info, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
  if (given && given->attachmentCount)
    instance.views.assign(given->pAttachments, given->pAttachments + given->attachmentCount);
  instance.views.resize(instance.pass->attachmentCount);
  // The values are ignored, and so may be missing, if nothing is cleared.
  if (!std::ranges::all_of(instance.pass->subpasses, [](const Subpass& each) { return each.clears.empty(); }))
    instance.clearValues.assign(info->pClearValues, info->pClearValues + info->clearValueCount);
  instance.clearValues.resize(instance.pass->attachmentCount);
  beginSubpass(commands);
}

void vkCmdNextSubpass(VkCommandBuffer commands, VkSubpassContents) {
  vkCmdEndRendering(commands);
  ++commands->state().renderPass.subpass;
  beginSubpass(commands);
}

void vkCmdEndRenderPass(VkCommandBuffer commands) {
  vkCmdEndRendering(commands);
  commands->state().renderPass = {};
}

void vkCmdBeginRenderPass2(VkCommandBuffer commands, const VkRenderPassBeginInfo* info,
                           const VkSubpassBeginInfo* begin) {
  vkCmdBeginRenderPass(commands, info, begin->contents);
}

void vkCmdNextSubpass2(VkCommandBuffer commands, const VkSubpassBeginInfo* begin, const VkSubpassEndInfo*) {
  vkCmdNextSubpass(commands, begin->contents);
}

void vkCmdEndRenderPass2(VkCommandBuffer commands, const VkSubpassEndInfo*) { vkCmdEndRenderPass(commands); }

}  // namespace rl::vulkan
