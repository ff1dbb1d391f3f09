// Formats, layouts and descriptors.
#include "runtime/images.h"

#include <algorithm>
#include <bit>

#include "abi/multisample.h"
#include "shaderlib/footprint.h"
#include "shaderlib/formats.h"
#include "shaderlib/texel.h"

namespace rl {
namespace {

static_assert(kFilterPrecisionBits == shaderlib::kWeightBits);

Result<abi::TexelLayout> texelLayout(uint32_t format) {
  const abi::TexelLayout& layout = shaderlib::formatOf(format).layout;
  if (layout.size == 0) return unsupported("image format ", format, " is not supported");
  return layout;
}

uint8_t flagsOf(const abi::TexelLayout& texel) {
  bool srgb = texel.encoding == abi::Encoding::Srgb;
  if (texel.size != 4 || texel.bits[3] != 8 || (!srgb && texel.encoding != abi::Encoding::Unorm)) return 0;
  return abi::kImageFourBytes | (srgb ? abi::kImageSrgb : 0) |
         (texel.shift[0] != 0 ? abi::kImageBlueFirst : 0);
}

// All but the sizes.
Result<abi::ImageDescriptor> describeTexels(uint32_t format, uint64_t address,
                                            const std::array<abi::Swizzle, 4>& swizzle) {
  abi::TexelLayout texel = RL_TRY(texelLayout(format));
  if (address % std::min<uint32_t>(texel.size, 4) != 0)
    return invalidInput("texels of format ", format, " are not aligned at address ", address);
  if (std::ranges::max(swizzle) > abi::kSwizzleA) return invalidInput("an image view has an unknown swizzle");
  abi::ImageKind kind{.format = uint8_t(shaderlib::FormatIndex::placeOf(format))};
  for (uint32_t i = 0; i < 4; ++i)
    if (swizzle[i] != abi::kSwizzleR + i) kind.swizzles |= swizzle[i] << i * abi::kSwizzleBits;
  if (kind.swizzles == 0) kind.flags = flagsOf(texel);
  return abi::ImageDescriptor{address, kind};
}

Result<uint32_t> countWithin(const char* what, uint32_t first, uint32_t count, uint32_t total) {
  if (first >= total) return invalidInput("an image of ", total, ' ', what, "s has no ", what, ' ', first);
  if (count == kRemaining) return total - first;
  if (count == 0 || count > total - first)
    return invalidInput("an image of ", total, ' ', what, "s does not have ", count, " from ", first, " on");
  return count;
}

// One level of a volume, as an array of its slices.
ImageLayout slicesOf(const ImageLayout& volume, uint32_t index) {
  LevelLayout level = volume.level(index);
  ImageLayout slices = volume;
  slices.extent = {level.extent[0], level.extent[1], 1};
  slices.levels = 1;
  slices.layers = level.extent[2];
  slices.layerPitch = level.slicePitch;
  slices.size = level.size;
  return slices;
}

}  // namespace

std::optional<FormatInfo> formatInfo(uint32_t format) {
  using shaderlib::Content;
  const auto& [number, texel, content] = shaderlib::formatOf(format);
  if (texel.size == 0) return std::nullopt;
  bool compressed = texel.compression != abi::Compression::None, wide = content == Content::Integer64;
  bool plain = content == Content::Color && !compressed && texel.encoding != abi::Encoding::Srgb;
  return FormatInfo{.texelSize = texel.size,
                    .encoding = texel.encoding,
                    .compressed = compressed,
                    .depth = content == Content::Depth,
                    .stencil = content == Content::Stencil,
                    .sampled = !wide,
                    .linearFilter = !shaderlib::isInteger(texel.encoding),
                    .storage = wide || (plain && texel.encoding != abi::Encoding::SharedExponent),
                    .atomics = wide || (plain && texel.size == 4 && texel.bits[0] == 32),
                    .uniformTexelBuffer = plain};
}

LevelLayout ImageLayout::level(uint32_t index) const {
  LevelLayout result;
  for (uint32_t i = 0; i <= index; ++i) {
    result.offset += result.size;
    for (int axis = 0; axis < 3; ++axis) result.extent[axis] = std::max(extent[axis] >> std::min(i, 31u), 1u);
    result.rowPitch = blocksIn(result.extent[0]) * texelSize;
    result.slicePitch = result.rowPitch * blocksIn(result.extent[1]);
    result.size = result.slicePitch * result.extent[2];
  }
  return result;
}

Result<ImageRange> ImageLayout::resolve(const ImageRange& range) const {
  return ImageRange{range.firstLevel, RL_TRY(countWithin("level", range.firstLevel, range.levels, levels)),
                    range.firstLayer, RL_TRY(countWithin("layer", range.firstLayer, range.layers, layers))};
}

Result<ImageRegion> ImageLayout::resolve(const ImageRegion& region) const {
  ImageRegion result = region;
  result.layers = RL_TRY(resolve(ImageRange{region.level, 1, region.firstLayer, region.layers})).layers;
  ImageExtent sides = level(region.level).extent;
  for (int axis = 0; axis < 3; ++axis) {
    int64_t begin = region.offset[axis], end = begin + region.extent[axis];
    if (begin < 0 || uint64_t(end) > (axis < 2 ? blocksIn(sides[axis]) * blockSide : sides[axis]))
      return invalidInput("a region from ", begin, " to ", end, " leaves an image's side of ", sides[axis]);
  }
  return result;
}

Result<ImageLayout> layOutImage(uint32_t format, ImageExtent extent, uint32_t levels, uint32_t layers,
                                uint32_t samples) {
  ImageLayout layout{format, RL_TRY(texelLayout(format)).size, extent, levels, layers};
  layout.samples = samples;
  if (formatInfo(format)->compressed) layout.blockSide = abi::kBlockSide;
  auto [shortest, longest] = std::ranges::minmax(extent);
  if (shortest == 0 || levels == 0 || layers == 0) return invalidInput("an image has no texels");
  if (extent[2] > 1 && layers > 1) return invalidInput("a volume cannot have layers");
  if (longest > abi::kMaxImageSide)
    return unsupported("an image has a side of ", longest, ", and the limit is ", abi::kMaxImageSide);
  if (layers > abi::kMaxImageLayers)
    return unsupported("an image has ", layers, " layers, and the limit is ", abi::kMaxImageLayers);
  if (levels > static_cast<uint32_t>(std::bit_width(longest)))
    return invalidInput("an image whose longest side is ", longest, " cannot have ", levels, " levels");
  if (samples != 1 && samples != abi::kSampleCount)
    return unsupported("an image has ", samples, " samples, and only 1 and ", abi::kSampleCount,
                       " are supported");
  if (samples > 1 && (levels > 1 || extent[2] > 1 || layout.blockSide > 1))
    return invalidInput("a multisampled image is flat and uncompressed, and has one level");

  layout.layerPitch = layout.level(levels).offset * samples;
  layout.size = layout.layerPitch * layers;
  if (layout.size > abi::kMaxImageSize)
    return makeError(ErrorKind::OutOfMemory, "an image takes ", layout.size, " bytes, and the limit is ",
                     abi::kMaxImageSize);
  return layout;
}

Result<abi::ImageDescriptor> describeImage(const ImageLayout& layout, uint64_t address,
                                           const ViewDescription& view) {
  if (layout.extent[2] > 1 && view.shape != abi::k3D) {
    uint32_t level = view.range.firstLevel;
    RL_TRY(countWithin("level", level, 1, layout.levels));
    ViewDescription flat = view;
    flat.range.firstLevel = 0;
    return describeImage(slicesOf(layout, level), address + layout.level(level).offset, flat);
  }

  ImageRange range = RL_TRY(layout.resolve(view.range));
  LevelLayout first = layout.level(range.firstLevel);
  address += range.firstLayer * layout.layerPitch + first.offset;
  uint32_t format = view.format != 0 ? view.format : layout.format;
  abi::ImageDescriptor image = RL_TRY(describeTexels(format, address, view.swizzle));
  FormatInfo info = *formatInfo(format);
  bool showsBlocks = layout.blockSide > 1 && !info.compressed;
  if (info.texelSize != layout.texelSize || (info.compressed && layout.blockSide == 1))
    return invalidInput("an image of format ", layout.format, " cannot be viewed as format ", format);
  if (showsBlocks && range.levels > 1) return invalidInput("a view of an image's blocks has only one level");
  image.width = showsBlocks ? layout.blocksIn(first.extent[0]) : first.extent[0];
  image.height = showsBlocks ? layout.blocksIn(first.extent[1]) : first.extent[1];
  image.depth = first.extent[2];
  image.levels = range.levels;
  image.layers = range.layers * layout.samples;
  image.layerPitch = layout.samplePitch();
  for (uint32_t i = 0; i < range.levels; ++i)
    image.levelOffset[i] = layout.level(range.firstLevel + i).offset - first.offset;
  return image;
}

Result<abi::ImageDescriptor> describeTexelBuffer(uint32_t format, uint64_t address, uint64_t size) {
  abi::ImageDescriptor image = RL_TRY(describeTexels(format, address, {}));
  FormatInfo info = *formatInfo(format);
  if (info.compressed) return unsupported("a buffer view cannot have the compressed format ", format);
  uint64_t texels = size / info.texelSize;
  if (texels > abi::kMaxTexelBufferElements)
    return unsupported("a buffer view has ", texels, " texels, and the limit is ",
                       abi::kMaxTexelBufferElements);
  if (texels == 0) return abi::ImageDescriptor{};
  image.width = texels;
  image.height = image.depth = image.levels = image.layers = 1;
  return image;
}

abi::SamplerDescriptor describeSampler(const SamplerDescription& sampler) {
  auto [u, v, w] = sampler.addressMode;
  abi::SamplerState state{
      .magnifyLinear = sampler.magnify == Filter::Linear,
      .minifyLinear = sampler.minify == Filter::Linear,
      .mipmapLinear = sampler.mipmap == Filter::Linear,
      .unnormalized = sampler.unnormalized,
      .addressU = u,
      .addressV = v,
      .addressW = w,
      .comparison = sampler.comparison,
      .opaqueBorder = sampler.border >= BorderColor::FloatBlack,
      .whiteBorder = sampler.border >= BorderColor::FloatWhite,
      .extraProbes = uint32_t(shaderlib::clampTo<float>(sampler.maxAnisotropy, 1, abi::kMaxAnisotropy)) - 1,
      .isWritten = true};
  return {state, sampler.lodBias, sampler.minLod, sampler.maxLod};
}

}  // namespace rl
