#include "arguments/film.h"

#include <algorithm>
#include <cstring>

#include "arguments/data_image.h"
#include "arguments/elements.h"
#include "support/align.h"

namespace rl::tool {
namespace {

using raylathe::Buffer;
using raylathe::Color;
using raylathe::DataType;
using raylathe::Image;

constexpr size_t kChannels = Picture::kChannels;
constexpr uint32_t kBandPixels = 4096;

bool arePixelsOf(const Elements& elements, DataType::Kind kind, uint64_t size) {
  Result<std::vector<raylathe::DataMember>> channels = numbersIn(elements.type);
  if (!channels || (channels->size() != 3 && channels->size() != 4) || elements.count != 0) return false;
  uint64_t end = 0;
  return elements.stride >= channels->size() * size &&
         std::ranges::all_of(*channels, [&](const auto& channel) {
           return channel.type.kind == kind && channel.type.size == size &&
                  channel.offset == std::exchange(end, end + size);
         });
}

}  // namespace

Film::Film(const raylathe::Device& device, raylathe::Resource pixels, Size size, Region region,
           bool holdsLight, uint32_t stride)
    : device_(device),
      pixels_(std::move(pixels)),
      size_(size),
      region_(region),
      holdsLight_(holdsLight),
      stride_(stride) {}

Result<Film> Film::create(const raylathe::Device& device, const raylathe::Parameter& parameter, Size size,
                          Region region) {
  // Shaders address the whole picture, but write only the region.
  const bool isSparse = region.size != size;
  if (parameter.kind == raylathe::Parameter::Kind::StorageImage) {
    raylathe::ImageDescription description{size.width, size.height, formatOfBlank(parameter)};
    const Image image =
        RL_TRY(isSparse ? Image::createSparse(device, description) : Image::create(device, description));
    if (image.numbers() == Image::Numbers::Integer)
      return unsupported("the output image cannot have an integer format");
    return Film(device, image, size, region, image.numbers() == Image::Numbers::Float, 0);
  }
  Elements elements = elementsOf(parameter);
  bool holdsLight = arePixelsOf(elements, DataType::Kind::Float, sizeof(float));
  if (!holdsLight && !arePixelsOf(elements, DataType::Kind::Unsigned, 1))
    return invalidInput(
        "a pixel of the picture is three or four floats or unsigned bytes, such as float4 or uchar4");
  const uint64_t bytes = elements.stride * size.width * size.height;
  const Buffer buffer =
      RL_TRY(isSparse ? Buffer::createSparse(device, bytes) : Buffer::create(device, bytes));
  return Film(device, buffer, size, region, holdsLight, elements.stride);
}

Status Film::forEachBand(const Region& region, const std::function<Status(uint32_t, uint32_t)>& work) const {
  const uint32_t rows = divideUp(kBandPixels, size_.width), height = region.size.height;
  return device_.forEach(divideUp(height, rows), [&](uint32_t band) {
    return work(region.top + band * rows, std::min(rows, height - band * rows));
  });
}

Result<std::vector<Color>> Film::read(uint32_t firstRow, uint32_t rows) const {
  if (const auto* image = std::get_if<Image>(&pixels_)) return image->readColors(firstRow, rows);
  std::vector<Color> colors(size_t{rows} * size_.width);
  std::vector<uint8_t> bytes(colors.size() * stride_);
  RL_TRY(std::get<Buffer>(pixels_).readInto(bytes, uint64_t{firstRow} * size_.width * stride_));
  for (size_t i = 0; i < colors.size(); ++i) {
    const uint8_t* pixel = &bytes[i * stride_];
    if (holdsLight_)
      std::memcpy(colors[i].data(), pixel, kChannels * sizeof(float));
    else
      std::transform(pixel, pixel + kChannels, colors[i].begin(),
                     [](uint8_t value) { return value / 255.f; });
  }
  return colors;
}

template <class Use>
Status Film::forEachValue(const Use& use) const {
  return forEachBand(region_, [&](uint32_t firstRow, uint32_t rows) -> Status {
    size_t index = kChannels * region_.size.width * (firstRow - region_.top);
    const std::vector<Color> colors = RL_TRY(read(firstRow, rows));
    for (size_t row = 0; row < rows; ++row)
      for (const Color& color :
           std::span(colors).subspan(row * size_.width + region_.left, region_.size.width))
        for (size_t channel = 0; channel < kChannels; ++channel) use(index++, color[channel]);
    return {};
  });
}

Status Film::keepSample() {
  sums_.resize(valueCount());
  ++kept_;
  return forEachValue([&](size_t index, float value) { sums_[index] += value; });
}

Status Film::checkWrittenOnlyIn(const raylathe::GridPart& part) const {
  return forEachBand({size_}, [&](uint32_t firstRow, uint32_t rows) -> Status {
    const std::vector<Color> colors = RL_TRY(read(firstRow, rows));
    for (uint32_t i = 0; i < colors.size(); ++i) {
      const uint32_t x = i % size_.width, y = firstRow + i / size_.width;
      const bool isInPart = part.begin[0] <= x && x < part.end[0] && part.begin[1] <= y && y < part.end[1];
      if (!isInPart && (colors[i][0] != 0 || colors[i][1] != 0 || colors[i][2] != 0))
        return invalidInput("--region needs each invocation to write the pixel of its own ID, but pixel ", x,
                            ",", y, " was written by another");
    }
    return {};
  });
}

Result<Picture> Film::mean() const {
  Picture picture{region_.size, holdsLight_, std::vector<float>(valueCount())};
  RL_TRY(forEachValue([&](size_t index, float value) {
    picture.values[index] = float(((kept_ ? sums_[index] : 0) + value) / (kept_ + 1));
  }));
  return picture;
}

}  // namespace rl::tool
