// Copies and clears on any device.
#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "runtime/images.h"
#include "shaderlib/formats.h"
#include "shaderlib/texel.h"

namespace rl {
namespace {

// Its planes are either slices or layers: no image has several of both.
struct Box {
  Rows rows;
  RowCounts counts;
};

Result<Box> boxOf(const DeviceImage& image, const ImageRegion& region) {
  const ImageLayout& layout = image.layout;
  uint32_t layers = RL_TRY(layout.resolve(region)).layers;
  if (layout.samples > 1) return invalidInput("a multisampled image can only be copied to or from another");
  LevelLayout level = layout.level(region.level);
  auto [x, y, z] = region.offset;
  auto [width, height, depth] = region.extent;
  if (x % layout.blockSide != 0 || y % layout.blockSide != 0)
    return invalidInput("a region starts inside a compressed block");
  uint64_t offset = region.firstLayer * layout.layerPitch + level.offset + z * level.slicePitch +
                    layout.blocksIn(y) * level.rowPitch + layout.blocksIn(x) * layout.texelSize;
  return Box{{image.address + offset, level.rowPitch, layers > 1 ? layout.layerPitch : level.slicePitch},
             {layout.blocksIn(width) * layout.texelSize, uint32_t(layout.blocksIn(height)), layers * depth}};
}

Result<Rows> bufferRows(MemoryRange buffer, BufferPitch pitch, const RowCounts& counts,
                        const ImageLayout& layout) {
  uint64_t rowPitch =
      pitch.rowLength != 0 ? layout.blocksIn(pitch.rowLength) * layout.texelSize : counts.rowSize;
  uint64_t rowsInPlane = pitch.imageHeight != 0 ? layout.blocksIn(pitch.imageHeight) : counts.rows;
  double lastRow = (counts.planes - 1.0) * rowsInPlane + (counts.rows - 1.0);  // a double cannot wrap
  bool isEmpty = counts.rowSize == 0 || counts.rows == 0 || counts.planes == 0;
  if (!isEmpty && lastRow * rowPitch + counts.rowSize > buffer.size)
    return invalidInput("a copy of texels leaves its buffer");
  return Rows{buffer.address, rowPitch, rowPitch * rowsInPlane};
}

Status copyBox(Transfers& transfers, const Box& from, const Box& to) {
  if (from.counts != to.counts) return invalidInput("the two regions of a copy differ in size");
  return transfers.copyRows(to.rows, from.rows, to.counts);
}

// Gives `range` one colour. Its first texels are the source of the rest, and are few enough to stay in a
// cache.
Status fillTexels(Transfers& transfers, MemoryRange range, uint32_t format,
                  const std::array<uint32_t, 4>& color) {
  constexpr uint64_t kRunTexels = 1024;
  const abi::TexelLayout& layout = shaderlib::formatOf(format).layout;
  shaderlib::Words words = encode(layout, std::bit_cast<shaderlib::Texel>(color));
  std::span texel = std::as_bytes(std::span(words.word)).first(layout.size);
  std::vector<std::byte> run(std::min(range.size, kRunTexels * layout.size));
  for (auto next = run.begin(); next != run.end();) next = std::ranges::copy(texel, next).out;

  RL_TRY(transfers.upload(range.address, run));
  uint64_t runs = range.size / run.size();
  RL_TRY(transfers.copyRows({range.address + run.size(), run.size()}, {range.address},
                            {run.size(), uint32_t(runs - 1)}));
  return transfers.copy(range.address + runs * run.size(), range.address, range.size % run.size());
}

}  // namespace

DeviceImage DeviceImage::sample(uint32_t index) const {
  DeviceImage result{layout, address + index * layout.samplePitch()};
  result.layout.samples = 1;
  return result;
}

Status copyBufferToImage(Transfers& transfers, MemoryRange buffer, BufferPitch pitch,
                         const DeviceImage& image, const ImageRegion& region) {
  auto [texels, counts] = RL_TRY(boxOf(image, region));
  return transfers.copyRows(texels, RL_TRY(bufferRows(buffer, pitch, counts, image.layout)), counts);
}

Status copyImageToBuffer(Transfers& transfers, const DeviceImage& image, const ImageRegion& region,
                         MemoryRange buffer, BufferPitch pitch) {
  auto [texels, counts] = RL_TRY(boxOf(image, region));
  return transfers.copyRows(RL_TRY(bufferRows(buffer, pitch, counts, image.layout)), texels, counts);
}

Status copyImage(Transfers& transfers, const DeviceImage& source, const ImageRegion& from,
                 const DeviceImage& target, const ImageRegion& to) {
  if (source.layout.samples != target.layout.samples)
    return invalidInput("the two images of a copy differ in their samples");
  for (uint32_t i = 0; i < source.layout.samples; ++i)
    RL_TRY(copyBox(transfers, RL_TRY(boxOf(source.sample(i), from)), RL_TRY(boxOf(target.sample(i), to))));
  return {};
}

Status clearImage(Transfers& transfers, const DeviceImage& image, const ImageRange& range,
                  const std::array<uint32_t, 4>& color) {
  const ImageLayout& layout = image.layout;
  if (layout.blockSide > 1) return invalidInput("a compressed image cannot be cleared");
  ImageRange cleared = RL_TRY(layout.resolve(range));
  uint64_t offset = layout.level(cleared.firstLevel).offset;
  MemoryRange first{image.address + cleared.firstLayer * layout.layerPitch + offset,
                    (layout.level(cleared.firstLevel + cleared.levels).offset - offset) * layout.samples};
  RL_TRY(fillTexels(transfers, first, layout.format, color));
  return transfers.copyRows({first.address + layout.layerPitch, layout.layerPitch}, {first.address},
                            {first.size, cleared.layers - 1});
}

}  // namespace rl
