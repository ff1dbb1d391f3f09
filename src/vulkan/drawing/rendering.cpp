// Dynamic rendering. Attachments are drawn in place, so only a load operation that clears takes any work, and
// no store operation does.
#include <bit>

#include "vulkan/command_buffer.h"
#include "vulkan/drawing/graphics_state.h"
#include "vulkan/errors.h"
#include "vulkan/image.h"

namespace rl::vulkan {
namespace {

// One aspect of a view, as an image of one level; nothing if there is no such view or aspect.
std::optional<DeviceImage> imageOf(VkImageView view, VkImageAspectFlagBits aspect) {
  if (!view ||
      !std::ranges::count(view->image->planes, aspect, [](const auto& plane) { return plane.first; }))
    return std::nullopt;
  DeviceImage image = view->image->plane(aspect);
  ImageLayout& layout = image.layout;
  const LevelLayout level = layout.level(view->range.baseMipLevel);
  if (layout.extent[2] > 1) layout.layerPitch = level.slicePitch;
  image.address += level.offset + view->range.baseArrayLayer * layout.layerPitch;
  if (aspect == VK_IMAGE_ASPECT_COLOR_BIT) layout.format = view->format;
  layout.extent = {view->width, view->height, 1};
  layout.levels = layout.blockSide = 1;
  layout.layers = view->layers / layout.samples;
  layout.size = layout.layers * layout.layerPitch;
  return image;
}

// A render area that leaves an attachment is invalid, but programs have one for a frame when a window
// shrinks.
void confine(draw::Targets& targets, const ImageLayout& layout) {
  auto confineAxis = [](int32_t& start, uint32_t& length, int64_t side) {
    const int64_t end = std::clamp<int64_t>(int64_t{start} + length, 0, side);
    start = std::clamp<int64_t>(start, 0, side);
    length = end - start;
  };
  confineAxis(targets.area.x, targets.area.width, layout.extent[0]);
  confineAxis(targets.area.y, targets.area.height, layout.extent[1]);
  targets.layers = std::min(targets.layers, layout.layers);
}

draw::Clear clearOf(VkImageAspectFlagBits aspect, uint32_t colorAttachment, const VkClearValue& value) {
  using enum draw::Clear::Aspect;
  if (aspect == VK_IMAGE_ASPECT_COLOR_BIT) return {Color, colorAttachment, std::to_array(value.color.uint32)};
  if (aspect == VK_IMAGE_ASPECT_DEPTH_BIT)
    return {Depth, 0, {std::bit_cast<uint32_t>(value.depthStencil.depth)}};
  return {Stencil, 0, {value.depthStencil.stencil & UINT8_MAX}};
}

void recordClear(VkCommandBuffer commands, draw::Clear clear, draw::Rect rect, uint32_t firstLayer,
                 uint32_t layers) {
  clear.rect = rect;
  clear.firstLayer = firstLayer;
  clear.layers = layers;
  commands->record([=](Execution& execution) -> Status { return RL_TRY(execution.pass())->clear(clear); });
}

struct Resolve {
  DeviceImage source, target;
  ResolveMode mode;
};

struct Rendering {
  static Result<Rendering> make(const VkRenderingInfo& info);
  Result<draw::Attachment> add(const VkRenderingAttachmentInfo* info, VkImageAspectFlagBits aspect,
                               uint32_t index = 0);
  void watch(VkImageView view) {
    if (view->lifetime.watch()) lifetimes.push_back(view->lifetime.watch());
  }

  draw::Targets targets;
  std::vector<draw::Clear> clears;
  std::vector<Resolve> resolves;
  std::vector<Lifetime::Watch> lifetimes;  // of the views, in checking mode
};

Result<draw::Attachment> Rendering::add(const VkRenderingAttachmentInfo* info, VkImageAspectFlagBits aspect,
                                        uint32_t index) {
  const std::optional<DeviceImage> image = imageOf(info ? info->imageView : nullptr, aspect);
  if (!image) return draw::Attachment{};
  const ImageLayout& layout = image->layout;
  if (targets.viewMask >> std::min(layout.layers, draw::kMaxViews))
    return invalidInput("the view mask ", targets.viewMask, " has more views than an attachment has layers");
  confine(targets, layout);
  watch(info->imageView);
  if (info->loadOp == VK_ATTACHMENT_LOAD_OP_CLEAR) clears.push_back(clearOf(aspect, index, info->clearValue));
  if (const auto target = imageOf(info->resolveMode ? info->resolveImageView : nullptr, aspect)) {
    confine(targets, target->layout);
    watch(info->resolveImageView);
    resolves.push_back({*image, *target, ResolveMode(info->resolveMode)});
  }
  return draw::Attachment{image->address,           layout.format,        layout.samples,
                          layout.level(0).rowPitch, layout.samplePitch(), layout.layerPitch};
}

Result<Rendering> Rendering::make(const VkRenderingInfo& info) {
  RL_TRY(checkColorCount(info.colorAttachmentCount));
  Rendering made{{.area = rectOf(renderAreaOf(info)),
                  .layers = info.viewMask ? 1 : info.layerCount,
                  .viewMask = info.viewMask}};
  confine(made.targets, {.extent = {draw::kMaxSide, draw::kMaxSide}, .layers = abi::kMaxImageLayers});
  for (uint32_t i = 0; i < info.colorAttachmentCount; ++i)
    made.targets.colors[i] = RL_TRY(made.add(&info.pColorAttachments[i], VK_IMAGE_ASPECT_COLOR_BIT, i));
  made.targets.depth = RL_TRY(made.add(info.pDepthAttachment, VK_IMAGE_ASPECT_DEPTH_BIT));
  made.targets.stencil = RL_TRY(made.add(info.pStencilAttachment, VK_IMAGE_ASPECT_STENCIL_BIT));
  if (info.flags & VK_RENDERING_RESUMING_BIT) made.clears.clear();
  if (info.flags & VK_RENDERING_SUSPENDING_BIT) made.resolves.clear();
  return made;
}

// If an attachment is gone, the pass has none. Its shaders still run.
void recordBeginning(VkCommandBuffer commands, const Rendering& rendering) {
  commands->record([commands, targets = rendering.targets,
                    lifetimes = rendering.lifetimes](Execution& execution) {
    auto isLive = [&](const auto& view) { return checkIsLive(commands->device(), view, Role::Attachment); };
    if (std::ranges::all_of(lifetimes, isLive)) return execution.beginPass(targets);
    return execution.beginPass(
        {.area = targets.area, .layers = targets.layers, .viewMask = targets.viewMask});
  });
}

// One for each view, or one for all the layers.
std::vector<ImageRegion> regionsOf(const draw::Targets& targets) {
  const auto [x, y, width, height] = targets.area;
  if (!targets.viewMask) return {{0, 0, targets.layers, {x, y}, {width, height, 1}}};
  std::vector<ImageRegion> regions;
  for (uint32_t views = targets.viewMask; views; views &= views - 1)
    regions.push_back({0, uint32_t(std::countr_zero(views)), 1, {x, y}, {width, height, 1}});
  return regions;
}

}  // namespace

void vkCmdBeginRendering(VkCommandBuffer commands, const VkRenderingInfo* info) {
  Result<Rendering> rendering = Rendering::make(*info);
  if (!rendering) return commands->fail(report(rendering.error()));
  const draw::Targets& targets = rendering->targets;
  recordBeginning(commands, *rendering);
  commands->state().attachmentLifetimes = rendering->lifetimes;
  for (const draw::Clear& clear : rendering->clears)
    recordClear(commands, clear, targets.area, 0, targets.layers);
  for (const Resolve& resolve : rendering->resolves)
    for (const ImageRegion& region : regionsOf(targets))
      commands->state().resolves.emplace_back([=, &device = commands->backEnd()] {
        return resolveImage(device, resolve.source, region, resolve.target, region, resolve.mode);
      });
}

void vkCmdEndRendering(VkCommandBuffer commands) {
  commands->record([](Execution& execution) { return execution.endPass(); });
  for (auto& resolve : std::exchange(commands->state().resolves, {})) {
    commands->record(std::move(resolve));
    for (const Lifetime::Watch& view : commands->state().attachmentLifetimes)
      commands->guardLast(view, Role::Attachment);
  }
}

void vkCmdClearAttachments(VkCommandBuffer commands, uint32_t attachmentCount,
                           const VkClearAttachment* attachments, uint32_t rectCount,
                           const VkClearRect* rects) {
  for (const auto& [aspects, index, value] : std::span(attachments, attachmentCount))
    for (auto aspect : {VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_ASPECT_DEPTH_BIT, VK_IMAGE_ASPECT_STENCIL_BIT}) {
      const bool isUnused = aspect == VK_IMAGE_ASPECT_COLOR_BIT && index >= draw::kMaxColorAttachments;
      if (!(aspects & aspect) || isUnused) continue;
      for (const auto& [rect, firstLayer, layers] : std::span(rects, rectCount))
        recordClear(commands, clearOf(aspect, index, value), rectOf(rect), firstLayer, layers);
    }
}

}  // namespace rl::vulkan
