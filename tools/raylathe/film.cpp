#include "film.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "elements.h"
#include "png.h"
#include "support/align.h"

namespace rl::tool {
namespace {

using raylathe::Color;
using raylathe::DataType;

constexpr size_t kChannels = 3;
constexpr uint32_t kBandPixels = 4096;

// Krzysztof Narkowicz's fit to the ACES curve.
double filmic(double light) {
  double x = 0.6 * std::min(light, 1e3);
  return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
}

// Finds the nearest of sRGB's 256 codes without a power for each pixel.
class SrgbEncoder {
 public:
  SrgbEncoder() {
    for (size_t code = 0; code < ends_.size(); ++code) {
      double value = (code + 0.5) / 255;
      ends_[code] = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    }
    for (size_t cell = 0; cell < firstCodes_.size(); ++cell)
      firstCodes_[cell] = std::ranges::upper_bound(ends_, double(cell) / kCells) - ends_.begin();
  }

  // `light` is from 0 to 1.
  uint8_t encode(double light) const {
    uint8_t code = firstCodes_[size_t(light * kCells)];
    return code + (light >= ends_[code]);
  }

 private:
  static constexpr size_t kCells = 4096;  // so many that none holds two ends

  std::array<double, 256> ends_{};  // the light at which each code gives way to the next
  std::array<uint8_t, kCells + 1> firstCodes_{};
};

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

Film::Film(const raylathe::Device& device, raylathe::Resource pixels, Size size, bool holdsLight,
           uint32_t stride)
    : device_(device),
      pixels_(std::move(pixels)),
      size_(size),
      holdsLight_(holdsLight),
      stride_(stride),
      sums_(kChannels * size.width * size.height) {}

Result<Film> Film::create(const raylathe::Device& device, const raylathe::Parameter& parameter, Size size) {
  if (parameter.kind == raylathe::Parameter::Kind::StorageImage) {
    raylathe::ImageDescription description{size.width, size.height};
    if (parameter.format != raylathe::Format::Unknown) description.format = parameter.format;
    raylathe::Image image = RL_TRY(raylathe::Image::create(device, description));
    if (image.numbers() == raylathe::Image::Numbers::Integer)
      return unsupported("the output image cannot have an integer format");
    return Film(device, image, size, image.numbers() == raylathe::Image::Numbers::Float, 0);
  }
  Elements elements = elementsOf(parameter);
  bool holdsLight = arePixelsOf(elements, DataType::Kind::Float, sizeof(float));
  if (!holdsLight && !arePixelsOf(elements, DataType::Kind::Unsigned, 1))
    return invalidInput(
        "a pixel of the picture is three or four floats or unsigned bytes, such as float4 or uchar4");
  return Film(device, RL_TRY(raylathe::Buffer::create(device, elements.stride * size.width * size.height)),
              size, holdsLight, elements.stride);
}

Status Film::forEachBand(const std::function<Status(uint32_t, uint32_t)>& work) const {
  uint32_t rows = divideUp(kBandPixels, size_.width);
  return device_.forEach(divideUp(size_.height, rows), [&](uint32_t band) {
    return work(band * rows, std::min(rows, size_.height - band * rows));
  });
}

Result<std::vector<Color>> Film::read(uint32_t firstRow, uint32_t rows) const {
  if (const auto* image = std::get_if<raylathe::Image>(&pixels_)) return image->readColors(firstRow, rows);
  std::vector<Color> colors(size_t{rows} * size_.width);
  std::vector<uint8_t> bytes(colors.size() * stride_);
  RL_TRY(std::get<raylathe::Buffer>(pixels_).readInto(bytes, uint64_t{firstRow} * size_.width * stride_));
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

Status Film::addSample() {
  ++samples_;
  return forEachBand([&](uint32_t firstRow, uint32_t rows) -> Status {
    double* sum = &sums_[kChannels * size_.width * firstRow];
    for (const Color& color : RL_TRY(read(firstRow, rows)))
      for (size_t channel = 0; channel < kChannels; ++channel) *sum++ += color[channel];
    return {};
  });
}

Result<std::string> Film::png(ToneMap toneMap) const {
  SrgbEncoder srgb;
  auto encode = [&](double sum) -> uint8_t {
    double value = sum > 0 ? sum / samples_ : 0;  // NaN becomes 0
    if (!holdsLight_) return std::lround(255 * std::min(value, 1.0));
    return srgb.encode(std::min(toneMap == ToneMap::Filmic ? filmic(value) : value, 1.0));
  };
  std::vector<uint8_t> pixels(sums_.size());
  RL_TRY(forEachBand([&](uint32_t firstRow, uint32_t rows) {
    size_t first = kChannels * size_.width * firstRow;
    std::ranges::transform(std::span(sums_).subspan(first, kChannels * size_.width * rows), &pixels[first],
                           encode);
    return Status();
  }));
  return encodePng(size_.width, size_.height, pixels);
}

}  // namespace rl::tool
