#include "raster/clear.h"

#include <bit>
#include <cstring>

#include "raster/box.h"
#include "shaderlib/formats.h"
#include "shaderlib/texel.h"

namespace rl::raster {
namespace {

draw::Attachment attachmentOf(const draw::Targets& targets, const draw::Clear& clear) {
  if (clear.aspect == draw::Clear::Aspect::Depth) return targets.depth;
  if (clear.aspect == draw::Clear::Aspect::Stencil) return targets.stencil;
  return clear.colorAttachment < targets.colors.size() ? targets.colors[clear.colorAttachment]
                                                       : draw::Attachment{};
}

}  // namespace

PreparedClear::PreparedClear(const draw::Targets& targets, const draw::Clear& clear)
    : attachment_(attachmentOf(targets, clear)), viewMask_(targets.viewMask) {
  if (attachment_.address == 0) return;
  box_ = intersect(boxOf(targets.area), boxOf(clear.rect));
  firstLayer_ = viewMask_ ? 0 : clear.firstLayer;
  endLayer_ = viewMask_ ? std::bit_width(viewMask_)
                        : std::min<uint64_t>(uint64_t{clear.firstLayer} + clear.layers, targets.layers);

  const abi::TexelLayout& layout = shaderlib::formatOf(attachment_.format).layout;
  shaderlib::Words texel = shaderlib::encode(layout, std::bit_cast<shaderlib::Texel>(clear.value));
  texelSize_ = layout.size;
  std::memcpy(row_.data(), &texel, texelSize_);
  for (size_t filled = texelSize_; filled < kTileWidth * texelSize_; filled *= 2)
    std::memcpy(row_.data() + filled, row_.data(), filled);
}

void PreparedClear::apply(const Box& tile) const {
  Box box = intersect(box_, tile);
  size_t size = (box.right - box.left) * texelSize_;
  for (uint32_t layer = firstLayer_; layer < endLayer_; ++layer) {
    if (viewMask_ && !(viewMask_ >> layer & 1)) continue;
    for (uint32_t sample = 0; sample < attachment_.samples; ++sample) {
      auto* column = reinterpret_cast<std::byte*>(attachment_.address + layer * attachment_.layerPitch +
                                                  sample * attachment_.samplePitch + box.left * texelSize_);
      for (int32_t y = box.top; y < box.bottom; ++y)
        std::memcpy(column + y * attachment_.rowPitch, row_.data(), size);
    }
  }
}

}  // namespace rl::raster
