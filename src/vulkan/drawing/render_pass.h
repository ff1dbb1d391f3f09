// Render passes and framebuffers. Each subpass is run as one instance of dynamic rendering.
#pragma once

#include <vector>

#include "support/result.h"
#include "vulkan/object.h"

namespace rl::vulkan {

// Indices of a render pass's attachments.
struct SubpassTarget {
  uint32_t attachment = VK_ATTACHMENT_UNUSED;
  uint32_t resolve = VK_ATTACHMENT_UNUSED;

  bool isUsed() const { return attachment != VK_ATTACHMENT_UNUSED; }
};

// A load operation takes effect in the first subpass that uses each view of its attachment.
struct FirstClear {
  uint32_t attachment;
  VkImageAspectFlagBits aspect;
  uint32_t viewMask;
};

struct Subpass {
  uint32_t viewMask = 0;
  std::vector<SubpassTarget> colors;
  SubpassTarget depthStencil;
  VkResolveModeFlagBits depthResolve = VK_RESOLVE_MODE_NONE, stencilResolve = VK_RESOLVE_MODE_NONE;
  std::vector<FirstClear> clears;
};

// From vkCmdBeginRenderPass to its end.
struct RenderPassInstance {
  VkRenderPass pass = VK_NULL_HANDLE;
  uint32_t subpass = 0;
  std::vector<VkImageView> views;
  std::vector<VkClearValue> clearValues;
  VkRect2D area{};
  uint32_t layers = 0;
};

Status checkColorCount(uint32_t count);

// From a VkRenderPassBeginInfo or a VkRenderingInfo. An area for each device of a group overrides its own.
template <class Info>
VkRect2D renderAreaOf(const Info& info) {
  const auto* group = findExtension<VkDeviceGroupRenderPassBeginInfo>(
      info, VK_STRUCTURE_TYPE_DEVICE_GROUP_RENDER_PASS_BEGIN_INFO);
  return group && group->deviceRenderAreaCount > 0 ? *group->pDeviceRenderAreas : info.renderArea;
}

}  // namespace rl::vulkan

struct VkRenderPass_T {
  uint32_t attachmentCount;
  std::vector<rl::vulkan::Subpass> subpasses;
};
