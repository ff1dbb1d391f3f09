#include "raster/checks.h"

#include <algorithm>

#include "abi/multisample.h"
#include "shaderlib/formats.h"

namespace rl::raster {
namespace {

using shaderlib::Content;

Status checkSamples(uint32_t samples) {
  if (samples == 1 || samples == abi::kSampleCount) return {};
  return unsupported("drawing takes 1 or ", abi::kSampleCount, " samples, not ", samples);
}

Status checkAttachment(const draw::Attachment& attachment, Content content, const char* role) {
  if (attachment.address == 0) return {};
  bool fits = content == Content::Color ? draw::isColorAttachmentFormat(attachment.format)
                                        : shaderlib::formatOf(attachment.format).content == content;
  if (!fits) return unsupported("format ", attachment.format, " cannot be a ", role, " attachment");
  return checkSamples(attachment.samples);
}

Status checkAttribute(const draw::VertexAttribute& attribute) {
  if (attribute.format == 0) return {};
  if (!draw::isVertexFormat(attribute.format))
    return unsupported("format ", attribute.format, " is not a vertex format");
  if (attribute.binding < draw::kMaxVertexBindings) return {};
  return invalidInput("vertex binding ", attribute.binding, " is past the limit of ",
                      draw::kMaxVertexBindings);
}

}  // namespace

Status check(const draw::Targets& targets) {
  const draw::Rect& area = targets.area;
  if (area.x < 0 || area.y < 0 || int64_t{area.x} + area.width > draw::kMaxSide ||
      int64_t{area.y} + area.height > draw::kMaxSide)
    return invalidInput("a render area must lie between 0 and ", draw::kMaxSide);
  if (targets.viewMask >> draw::kMaxViews)
    return unsupported("a pass has at most ", draw::kMaxViews, " views");
  for (const draw::Attachment& color : targets.colors)
    RL_TRY(checkAttachment(color, Content::Color, "colour"));
  RL_TRY(checkAttachment(targets.depth, Content::Depth, "depth"));
  return checkAttachment(targets.stencil, Content::Stencil, "stencil");
}

Status check(const draw::Targets& targets, const draw::State& state, const draw::Draw& draw) {
  if (!draw.vertexShader) return invalidInput("a draw has no vertex shader");
  if (draw.indexSize > 4 || draw.indexSize == 3)
    return invalidInput("an index cannot have ", draw.indexSize, " bytes");
  if (state.topology > draw::Topology::TriangleFan)
    return unsupported("topology ", int(state.topology), " needs a geometry or tessellation shader");
  for (const draw::VertexAttribute& attribute : state.vertexInput.attributes)
    RL_TRY(checkAttribute(attribute));
  if (state.rasterisation.discard) return {};

  uint32_t samples = state.multisample.samples;
  auto differs = [&](const draw::Attachment& attachment) {
    return attachment.address && attachment.samples != samples;
  };
  if (std::ranges::any_of(targets.colors, differs) || differs(targets.depth) || differs(targets.stencil))
    return invalidInput("a draw's sample count of ", samples, " is not that of its attachments");
  return checkSamples(samples);
}

}  // namespace rl::raster
