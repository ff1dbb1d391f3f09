#include <algorithm>

#include "library/special_memory.h"
#include "library/states.h"

namespace raylathe {
namespace {

static_assert(kMaxImageSide == rl::abi::kMaxImageSide);

Result<rl::MemoryRange> rangeOf(const ImageState& image, ImagePart part) {
  RL_TRY(image.layout.resolve(rl::ImageRange{part.level, 1, part.layer, 1}));
  rl::LevelLayout level = image.layout.level(part.level);
  return rl::MemoryRange{image.memory->address() + part.layer * image.layout.layerPitch + level.offset,
                         level.size};
}

Status readRows(const ImageState& image, uint32_t firstRow, std::span<std::byte> rows) {
  uint64_t source = image.memory->address() + firstRow * image.layout.level(0).rowPitch;
  return backEndOf(image.device).transfers().download(rows, source);
}

Status convertRow(const ImageState& image, std::byte* texels, Color* colors) {
  rl::ImageExtent extent{image.layout.extent[0], 1, 1};
  rl::BlitRegion whole{.corners = {{{0, 0, 0}, {int32_t(extent[0]), 1, 1}}}};
  rl::HostImage source{RL_TRY(rl::layOutImage(image.layout.format, extent)), texels};
  rl::HostImage target{RL_TRY(rl::layOutImage(uint32_t(Format::Rgba32Float), extent)),
                       reinterpret_cast<std::byte*>(colors)};
  return rl::blitImage(source, whole, target, whole, rl::Filter::Nearest);
}

}  // namespace

Result<Image> Image::create(const Device& device, const ImageDescription& description) {
  auto [width, height, format, depth, layers, levels] = description;
  rl::ImageLayout layout = RL_TRY(rl::layOutImage(uint32_t(format), {width, height, depth}, levels, layers));
  std::unique_ptr<rl::Memory> memory = RL_TRY(backEndOf(device).allocate(layout.size, rl::MemoryKind::Local));
  rl::abi::ImageDescriptor descriptor = RL_TRY(
      rl::describeImage(layout, memory->address(), {.shape = depth > 1 ? rl::abi::k3D : rl::abi::k2DArray}));
  return Image(std::make_shared<ImageState>(device, std::move(memory), layout, descriptor));
}

Result<Image> Image::createSparse(const Device& device, const ImageDescription& description) {
  Image image = RL_TRY(create(device, description));
  makeSparse(*stateOf(image).memory, stateOf(image).layout.size);
  return image;
}

ImageDescription Image::description() const {
  const rl::ImageLayout& layout = stateOf(*this).layout;
  return {layout.extent[0], layout.extent[1], Format(layout.format),
          layout.extent[2], layout.layers,    layout.levels};
}

bool holdsIntegers(Format format) {
  const auto info = rl::formatInfo(uint32_t(format));
  return info && (info->encoding == rl::abi::Encoding::Uint || info->encoding == rl::abi::Encoding::Sint);
}

Image::Numbers Image::numbers() const {
  using enum rl::abi::Encoding;
  if (holdsIntegers(description().format)) return Numbers::Integer;
  rl::abi::Encoding encoding = rl::formatInfo(stateOf(*this).layout.format)->encoding;
  return encoding == Float || encoding == SharedExponent ? Numbers::Float : Numbers::Normalised;
}

Status Image::writeBytes(std::span<const std::byte> bytes, ImagePart part) {
  const ImageState& image = stateOf(*this);
  rl::MemoryRange range = RL_TRY(rangeOf(image, part));
  if (bytes.size() != range.size)
    return invalidInput("level ", part.level, " of the image takes ", range.size, " bytes, and not ",
                        bytes.size());
  return backEndOf(image.device).transfers().upload(range.address, bytes);
}

Result<std::vector<uint8_t>> Image::read(ImagePart part) const {
  const ImageState& image = stateOf(*this);
  rl::MemoryRange range = RL_TRY(rangeOf(image, part));
  std::vector<uint8_t> texels(range.size);
  RL_TRY(
      backEndOf(image.device).transfers().download(std::as_writable_bytes(std::span(texels)), range.address));
  return texels;
}

Result<std::vector<Color>> Image::readColors(uint32_t firstRow, uint32_t rows) const {
  const ImageState& image = stateOf(*this);
  auto [width, height, depth] = image.layout.extent;
  uint64_t pitch = image.layout.level(0).rowPitch;
  if (numbers() == Numbers::Integer || rl::formatInfo(image.layout.format)->compressed)
    return invalidInput("an image of integers or of compressed blocks is read as bytes, and not as colours");
  if (firstRow > height * depth) return invalidInput("the image has no row ", firstRow);
  rows = std::min(rows, height * depth - firstRow);

  std::vector<Color> colors(size_t{rows} * width);
  if (Format(image.layout.format) == Format::Rgba32Float) {
    RL_TRY(readRows(image, firstRow, std::as_writable_bytes(std::span(colors))));
    return colors;
  }
  std::vector<std::byte> texels(rows * pitch + rl::abi::kReadAhead);
  RL_TRY(readRows(image, firstRow, std::span(texels).first(rows * pitch)));
  RL_TRY(image.device.forEach(
      rows, [&](size_t row) { return convertRow(image, &texels[row * pitch], &colors[row * width]); }));
  return colors;
}

// The enumerations on both sides have Vulkan's values.
rl::abi::SamplerDescriptor descriptorOf(const Sampler& sampler) {
  rl::SamplerDescription description{.magnify = rl::Filter(sampler.magnify),
                                     .minify = rl::Filter(sampler.minify),
                                     .mipmap = rl::Filter(sampler.mipmap),
                                     .lodBias = sampler.lodBias,
                                     .minLod = sampler.minLod,
                                     .maxLod = sampler.maxLod,
                                     .border = rl::BorderColor(sampler.border),
                                     .comparison = uint32_t(sampler.comparison),
                                     .maxAnisotropy = sampler.maxAnisotropy};
  std::ranges::transform(sampler.wrap, description.addressMode.begin(),
                         [](Sampler::Wrap wrap) { return rl::abi::AddressMode(wrap); });
  return rl::describeSampler(description);
}

}  // namespace raylathe
