// Copies and clears on any device, and blits on the host.
#include <algorithm>

#include "device/host_transfers.h"
#include "runtime/images.h"
#include "shaderlib/general.h"

namespace rl {
namespace {

// Its planes are either slices or layers: no image has several of both.
struct Box {
  Rows rows;
  RowCounts counts;
};

Result<Box> boxOf(const DeviceImage& image, const ImageRegion& region) {
  const ImageLayout& layout = image.layout;
  uint32_t layers = RL_TRY(layout.resolve({region.level, 1, region.firstLayer, region.layers})).layers;
  LevelLayout level = layout.level(region.level);
  for (int axis = 0; axis < 3; ++axis) {
    int64_t begin = region.offset[axis], end = begin + region.extent[axis];
    if (begin < 0 || end > level.extent[axis])
      return invalidInput("a region from ", begin, " to ", end, " leaves an image's side of ",
                          level.extent[axis]);
  }
  auto [x, y, z] = region.offset;
  auto [width, height, depth] = region.extent;
  uint64_t offset = region.firstLayer * layout.layerPitch + level.offset + z * level.slicePitch +
                    y * level.rowPitch + uint64_t{layout.texelSize} * x;
  return Box{{image.address + offset, level.rowPitch, layers > 1 ? layout.layerPitch : level.slicePitch},
             {uint64_t{width} * layout.texelSize, height, layers * depth}};
}

Rows bufferRows(uint64_t buffer, BufferPitch pitch, const RowCounts& counts, uint64_t texelSize) {
  uint64_t rowPitch = pitch.rowLength != 0 ? pitch.rowLength * texelSize : counts.rowSize;
  return {buffer, rowPitch, rowPitch * (pitch.imageHeight != 0 ? pitch.imageHeight : counts.rows)};
}

Status copyBox(Transfers& transfers, const Box& from, const Box& to) {
  if (from.counts != to.counts) return invalidInput("the two regions of a copy differ in size");
  return transfers.copyRows(to.rows, from.rows, to.counts);
}

// Gives `range` one colour.
Status fillTexels(Transfers& transfers, MemoryRange range, uint32_t format,
                  const std::array<uint32_t, 4>& color) {
  std::array<uint32_t, 4> words{};
  abi::ImageDescriptor one =
      RL_TRY(describeImage(RL_TRY(layOutImage(format, {1, 1, 1})), hostAddress(&words)));
  rl_general_write(&one, abi::k2D, 0, 0, 0, color[0], color[1], color[2], color[3]);
  RL_TRY(transfers.upload(range.address, std::as_bytes(std::span(words)).first(one.texel.size)));
  for (uint64_t filled = one.texel.size; filled < range.size; filled *= 2)
    RL_TRY(transfers.copy(range.address + filled, range.address, std::min(filled, range.size - filled)));
  return {};
}

Result<abi::ImageDescriptor> describeLayer(const HostImage& image, uint32_t level, uint32_t layer) {
  return describeImage(image.layout, hostAddress(image.memory),
                       {.shape = abi::k3D, .range = {level, 1, layer, 1}});
}

ImageRegion boundsOf(const BlitRegion& blit) {
  ImageRegion region{blit.level, blit.firstLayer, blit.layers};
  for (int axis = 0; axis < 3; ++axis) {
    auto [low, high] = std::minmax(blit.corners[0][axis], blit.corners[1][axis]);
    region.offset[axis] = low;
    region.extent[axis] = int64_t{high} - low;
  }
  return region;
}

ImageOffset diagonalOf(const BlitRegion& blit) {
  const auto& [first, second] = blit.corners;
  return {second[0] - first[0], second[1] - first[1], second[2] - first[2]};
}

void blitLayer(const abi::ImageDescriptor& source, const BlitRegion& from, const abi::ImageDescriptor& target,
               const BlitRegion& to, const abi::SamplerDescriptor& sampler) {
  ImageOffset sourceSize = diagonalOf(from), targetSize = diagonalOf(to);
  auto mapped = [&](int axis, int32_t index) {
    double distance = index + 0.5 - to.corners[0][axis];
    return static_cast<float>(from.corners[0][axis] + distance * sourceSize[axis] / targetSize[axis]);
  };
  ImageRegion bounds = boundsOf(to);
  auto end = [&](int axis) { return bounds.offset[axis] + static_cast<int32_t>(bounds.extent[axis]); };
  for (int32_t z = bounds.offset[2]; z < end(2); ++z) {
    for (int32_t y = bounds.offset[1]; y < end(1); ++y) {
      float v = mapped(1, y), w = mapped(2, z);
      for (int32_t x = bounds.offset[0]; x < end(0); ++x) {
        uint32_t texel[4];
        rl_general_sample(&source, &sampler, source.depth > 1 ? abi::k3D : abi::k2D, mapped(0, x), v, w, 0, 0,
                          0, 0, 0, texel);
        rl_general_write(&target, abi::k3D, x, y, z, texel[0], texel[1], texel[2], texel[3]);
      }
    }
  }
}

}  // namespace

Status copyBufferToImage(Transfers& transfers, uint64_t buffer, BufferPitch pitch, const DeviceImage& image,
                         const ImageRegion& region) {
  auto [texels, counts] = RL_TRY(boxOf(image, region));
  return transfers.copyRows(texels, bufferRows(buffer, pitch, counts, image.layout.texelSize), counts);
}

Status copyImageToBuffer(Transfers& transfers, const DeviceImage& image, const ImageRegion& region,
                         uint64_t buffer, BufferPitch pitch) {
  auto [texels, counts] = RL_TRY(boxOf(image, region));
  return transfers.copyRows(bufferRows(buffer, pitch, counts, image.layout.texelSize), texels, counts);
}

Status copyImage(Transfers& transfers, const DeviceImage& source, const ImageRegion& from,
                 const DeviceImage& target, const ImageRegion& to) {
  return copyBox(transfers, RL_TRY(boxOf(source, from)), RL_TRY(boxOf(target, to)));
}

Status clearImage(Transfers& transfers, const DeviceImage& image, const ImageRange& range,
                  const std::array<uint32_t, 4>& color) {
  const ImageLayout& layout = image.layout;
  ImageRange cleared = RL_TRY(layout.resolve(range));
  uint64_t offset = layout.level(cleared.firstLevel).offset;
  MemoryRange first{image.address + cleared.firstLayer * layout.layerPitch + offset,
                    layout.level(cleared.firstLevel + cleared.levels).offset - offset};
  RL_TRY(fillTexels(transfers, first, layout.format, color));
  return transfers.copyRows({first.address + layout.layerPitch, layout.layerPitch}, {first.address},
                            {first.size, cleared.layers - 1});
}

Status blitImage(const HostImage& source, const BlitRegion& from, const HostImage& target,
                 const BlitRegion& to, Filter filter) {
  Box sourceBox = RL_TRY(boxOf({source.layout, hostAddress(source.memory)}, boundsOf(from)));
  Box targetBox = RL_TRY(boxOf({target.layout, hostAddress(target.memory)}, boundsOf(to)));
  if (source.layout.format == target.layout.format && diagonalOf(from) == diagonalOf(to)) {
    HostTransfers transfers;
    return copyBox(transfers, sourceBox, targetBox);
  }

  uint32_t layers = RL_TRY(source.layout.resolve({from.level, 1, from.firstLayer, from.layers})).layers;
  if (layers != RL_TRY(target.layout.resolve({to.level, 1, to.firstLayer, to.layers})).layers)
    return invalidInput("the two regions of a blit differ in their layers");
  abi::SamplerDescriptor sampler =
      describeSampler({.magnify = filter,
                       .addressMode = {abi::kClampToEdge, abi::kClampToEdge, abi::kClampToEdge},
                       .unnormalized = true});
  for (uint32_t i = 0; i < layers; ++i)
    blitLayer(RL_TRY(describeLayer(source, from.level, from.firstLayer + i)), from,
              RL_TRY(describeLayer(target, to.level, to.firstLayer + i)), to, sampler);
  return {};
}

}  // namespace rl
