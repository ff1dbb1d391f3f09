// Formats, layouts and descriptors.
#include "runtime/images.h"

#include <algorithm>
#include <bit>

#include "shaderlib/filter.h"
#include "shaderlib/formats.h"

namespace rl {
namespace {

static_assert(kFilterPrecisionBits == shaderlib::kWeightBits);

Result<abi::TexelLayout> texelLayout(uint32_t format) {
  const abi::TexelLayout& layout = shaderlib::layoutOf(format);
  if (layout.size == 0) return unsupported("image format ", format, " is not supported");
  return layout;
}

uint32_t imageFlags(const abi::ImageDescriptor& image) {
  const abi::TexelLayout& texel = image.texel;
  bool srgb = texel.encoding == abi::Encoding::Srgb;
  bool fourBytes = texel.bits[3] == 8 && (srgb || texel.encoding == abi::Encoding::Unorm);
  for (int i = 0; i < 4; ++i)
    fourBytes &= image.swizzle[i] == abi::kSwizzleIdentity || image.swizzle[i] == abi::kSwizzleR + i;
  if (!fourBytes) return 0;
  return abi::kImageFourBytes | (srgb ? abi::kImageSrgb : 0) |
         (texel.shift[0] != 0 ? abi::kImageBlueFirst : 0);
}

// All but the sizes.
Result<abi::ImageDescriptor> describeTexels(uint32_t format, uint64_t address,
                                            const std::array<abi::Swizzle, 4>& swizzle) {
  abi::ImageDescriptor image{.address = address, .format = format, .texel = RL_TRY(texelLayout(format))};
  if (address % std::min<uint32_t>(image.texel.size, 4) != 0)
    return invalidInput("texels of format ", format, " are not aligned at address ", address);
  if (std::ranges::max(swizzle) > abi::kSwizzleA) return invalidInput("an image view has an unknown swizzle");
  std::ranges::copy(swizzle, image.swizzle);
  image.flags = imageFlags(image);
  return image;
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
  const abi::TexelLayout& texel = shaderlib::layoutOf(format);
  if (texel.size == 0) return std::nullopt;
  bool integer = shaderlib::isInteger(texel.encoding);
  bool srgb = texel.encoding == abi::Encoding::Srgb;
  return FormatInfo{.texelSize = texel.size,
                    .linearFilter = !integer,
                    .storage = !srgb && texel.encoding != abi::Encoding::SharedExponent,
                    .atomics = integer && texel.size == 4 && texel.bits[0] == 32,
                    .uniformTexelBuffer = !srgb};
}

LevelLayout ImageLayout::level(uint32_t index) const {
  LevelLayout result;
  for (uint32_t i = 0; i <= index; ++i) {
    result.offset += result.size;
    for (int axis = 0; axis < 3; ++axis) result.extent[axis] = std::max(extent[axis] >> std::min(i, 31u), 1u);
    result.rowPitch = uint64_t{result.extent[0]} * texelSize;
    result.slicePitch = result.rowPitch * result.extent[1];
    result.size = result.slicePitch * result.extent[2];
  }
  return result;
}

Result<ImageRange> ImageLayout::resolve(const ImageRange& range) const {
  return ImageRange{range.firstLevel, RL_TRY(countWithin("level", range.firstLevel, range.levels, levels)),
                    range.firstLayer, RL_TRY(countWithin("layer", range.firstLayer, range.layers, layers))};
}

Result<ImageLayout> layOutImage(uint32_t format, ImageExtent extent, uint32_t levels, uint32_t layers) {
  ImageLayout layout{format, RL_TRY(texelLayout(format)).size, extent, levels, layers};
  auto [shortest, longest] = std::ranges::minmax(extent);
  if (shortest == 0 || levels == 0 || layers == 0) return invalidInput("an image has no texels");
  if (extent[2] > 1 && layers > 1) return invalidInput("a volume cannot have layers");
  if (longest > abi::kMaxImageSide)
    return unsupported("an image has a side of ", longest, ", and the limit is ", abi::kMaxImageSide);
  if (layers > abi::kMaxImageLayers)
    return unsupported("an image has ", layers, " layers, and the limit is ", abi::kMaxImageLayers);
  if (levels > static_cast<uint32_t>(std::bit_width(longest)))
    return invalidInput("an image whose longest side is ", longest, " cannot have ", levels, " levels");

  layout.layerPitch = layout.level(levels).offset;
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
  abi::ImageDescriptor image =
      RL_TRY(describeTexels(view.format != 0 ? view.format : layout.format, address, view.swizzle));
  if (image.texel.size != layout.texelSize)
    return invalidInput("an image of format ", layout.format, " cannot be viewed as format ", view.format);
  image.width = first.extent[0];
  image.height = first.extent[1];
  image.depth = first.extent[2];
  image.levels = range.levels;
  image.layers = range.layers;
  image.layerPitch = layout.layerPitch;
  for (uint32_t i = 0; i < range.levels; ++i)
    image.levelOffset[i] = layout.level(range.firstLevel + i).offset - first.offset;
  return image;
}

Result<abi::ImageDescriptor> describeTexelBuffer(uint32_t format, uint64_t address, uint64_t size) {
  abi::ImageDescriptor image = RL_TRY(describeTexels(format, address, {}));
  uint64_t texels = size / image.texel.size;
  if (texels > abi::kMaxTexelBufferElements)
    return unsupported("a buffer view has ", texels, " texels, and the limit is ",
                       abi::kMaxTexelBufferElements);
  if (texels == 0) return abi::ImageDescriptor{};
  image.width = texels;
  image.height = image.depth = image.levels = image.layers = 1;
  return image;
}

abi::SamplerDescriptor describeSampler(const SamplerDescription& sampler) {
  abi::SamplerDescriptor result{
      .lodBias = sampler.lodBias, .minLod = sampler.minLod, .maxLod = sampler.maxLod};
  std::ranges::copy(sampler.addressMode, result.addressMode);

  auto set = [&](abi::SamplerFlag flag, bool condition) { result.flags |= condition ? flag : 0; };
  auto plain = [](abi::AddressMode mode) { return mode == abi::kRepeat || mode == abi::kClampToEdge; };
  auto [u, v, w] = sampler.addressMode;
  set(abi::kSamplerPlain, !sampler.unnormalized && plain(u) && plain(v));
  set(abi::kSamplerRepeatU, u == abi::kRepeat);
  set(abi::kSamplerRepeatV, v == abi::kRepeat);
  set(abi::kSamplerMagnifyLinear, sampler.magnify == Filter::Linear);
  set(abi::kSamplerMinifyLinear, sampler.minify == Filter::Linear);
  set(abi::kSamplerMipmapLinear, sampler.mipmap == Filter::Linear);
  set(abi::kSamplerUnnormalized, sampler.unnormalized);

  bool integer = static_cast<int>(sampler.border) % 2 != 0;
  uint32_t one = integer ? 1 : std::bit_cast<uint32_t>(1.0f);
  if (sampler.border >= BorderColor::FloatBlack) result.border[3] = one;
  if (sampler.border >= BorderColor::FloatWhite) std::ranges::fill(result.border, one);
  return result;
}

}  // namespace rl
