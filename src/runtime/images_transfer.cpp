// Copies, clears and blits on the host.
#include <algorithm>
#include <cstring>

#include "runtime/images.h"
#include "shaderlib/general.h"

namespace rl {
namespace {

// Rows of bytes in planes, which are either slices or layers: no image has several of both.
template <class Byte>
struct Box {
  Byte* start;
  uint64_t rowPitch, planePitch;
  uint64_t rowSize;
  uint32_t rows, planes;

  Byte* row(uint32_t plane, uint32_t index) const { return start + plane * planePitch + index * rowPitch; }
};

using ImageBox = Box<std::byte>;

Result<ImageBox> boxOf(const HostImage& image, const ImageRegion& region) {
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
  return ImageBox{.start = image.memory + offset,
                  .rowPitch = level.rowPitch,
                  .planePitch = layers > 1 ? layout.layerPitch : level.slicePitch,
                  .rowSize = uint64_t{width} * layout.texelSize,
                  .rows = height,
                  .planes = layers * depth};
}

template <class Byte>
Box<Byte> bufferBox(Byte* buffer, BufferPitch pitch, const ImageBox& like, uint64_t texelSize) {
  uint64_t rowPitch = pitch.rowLength != 0 ? pitch.rowLength * texelSize : like.rowSize;
  uint64_t planePitch = rowPitch * (pitch.imageHeight != 0 ? pitch.imageHeight : like.rows);
  return {buffer, rowPitch, planePitch, like.rowSize, like.rows, like.planes};
}

template <class Byte>
Status copyBox(const Box<Byte>& from, const ImageBox& to) {
  if (from.rowSize != to.rowSize || from.rows != to.rows || from.planes != to.planes)
    return invalidInput("the two regions of a copy differ in size");
  for (uint32_t plane = 0; plane < to.planes; ++plane)
    for (uint32_t row = 0; row < to.rows; ++row)
      std::memmove(to.row(plane, row), from.row(plane, row), to.rowSize);
  return {};
}

// Repeats the first `filled` bytes.
void replicate(std::byte* bytes, uint64_t filled, uint64_t size) {
  for (; filled < size; filled *= 2) std::memcpy(bytes + filled, bytes, std::min(filled, size - filled));
}

Result<abi::ImageDescriptor> describeLayer(const HostImage& image, uint32_t level, uint32_t layer) {
  return describeImage(image.layout, reinterpret_cast<uint64_t>(image.memory),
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

Status copyBufferToImage(const std::byte* buffer, BufferPitch pitch, const HostImage& image,
                         const ImageRegion& region) {
  ImageBox texels = RL_TRY(boxOf(image, region));
  return copyBox(bufferBox(buffer, pitch, texels, image.layout.texelSize), texels);
}

Status copyImageToBuffer(const HostImage& image, const ImageRegion& region, std::byte* buffer,
                         BufferPitch pitch) {
  ImageBox texels = RL_TRY(boxOf(image, region));
  return copyBox(texels, bufferBox(buffer, pitch, texels, image.layout.texelSize));
}

Status copyImage(const HostImage& source, const ImageRegion& from, const HostImage& target,
                 const ImageRegion& to) {
  return copyBox(RL_TRY(boxOf(source, from)), RL_TRY(boxOf(target, to)));
}

Status clearImage(const HostImage& image, const ImageRange& range, const std::array<uint32_t, 4>& color) {
  ImageRange cleared = RL_TRY(image.layout.resolve(range));
  uint64_t size = image.layout.level(cleared.firstLevel + cleared.levels).offset -
                  image.layout.level(cleared.firstLevel).offset;
  for (uint32_t i = 0; i < cleared.layers; ++i) {
    abi::ImageDescriptor layer = RL_TRY(describeLayer(image, cleared.firstLevel, cleared.firstLayer + i));
    rl_general_write(&layer, abi::k3D, 0, 0, 0, color[0], color[1], color[2], color[3]);
    replicate(reinterpret_cast<std::byte*>(layer.address), image.layout.texelSize, size);
  }
  return {};
}

Status blitImage(const HostImage& source, const BlitRegion& from, const HostImage& target,
                 const BlitRegion& to, Filter filter) {
  ImageBox sourceBox = RL_TRY(boxOf(source, boundsOf(from)));
  ImageBox targetBox = RL_TRY(boxOf(target, boundsOf(to)));
  if (source.layout.format == target.layout.format && diagonalOf(from) == diagonalOf(to))
    return copyBox(sourceBox, targetBox);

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
