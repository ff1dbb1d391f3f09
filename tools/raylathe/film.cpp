#include "film.h"

#include <stb/stb_image_write.h>
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <cmath>

#include "support/try_each.h"

namespace rl::tool {
namespace {

constexpr uint32_t kFourFloats = VK_FORMAT_R32G32B32A32_SFLOAT;
constexpr size_t kChannels = 3;

// Krzysztof Narkowicz's fit to the ACES curve.
double filmic(double light) {
  double x = 0.6 * std::min(light, 1e3);
  return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
}

double encodeSrgb(double light) {
  return light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

}  // namespace

Result<Film> Film::create(Arena& arena, uint32_t format, uint32_t width, uint32_t height) {
  Film film;
  film.image_.layout = RL_TRY(layOutImage(format ? format : kFourFloats, {width, height, 1}));
  Memory* memory = RL_TRY(arena.allocate(film.image_.layout.size));
  film.descriptor_ = RL_TRY(describeImage(film.image_.layout, memory->address()));
  if (!memory->host()) {
    memory = RL_TRY(arena.allocate(film.image_.layout.size, MemoryKind::Mapped));
    film.staging_ = memory->address();
  }
  film.image_.memory = memory->host();
  abi::Encoding encoding = film.descriptor_.texel.encoding;
  if (encoding == abi::Encoding::Uint || encoding == abi::Encoding::Sint)
    return unsupported("the output image cannot have an integer format");
  film.sums_.resize(kChannels * width * height);
  return film;
}

Status Film::addRow(uint32_t row) {
  int32_t width = image_.layout.extent[0], y = row;
  const std::byte* texels = image_.memory + row * image_.layout.level(0).rowPitch;
  std::vector<std::byte> converted;
  if (image_.layout.format != kFourFloats) {
    ImageLayout layout = RL_TRY(layOutImage(kFourFloats, {image_.layout.extent[0], 1, 1}));
    converted.resize(layout.size);
    RL_TRY(blitImage(image_, {.corners = {{{0, y, 0}, {width, y + 1, 1}}}}, {layout, converted.data()},
                     {.corners = {{{0, 0, 0}, {width, 1, 1}}}}, Filter::Nearest));
    texels = converted.data();
  }
  const auto* values = reinterpret_cast<const float*>(texels);
  double* sums = &sums_[kChannels * width * row];
  for (int32_t x = 0; x < width; ++x)
    for (size_t channel = 0; channel < kChannels; ++channel)
      sums[kChannels * x + channel] += values[4 * x + channel];
  return {};
}

Status Film::addSample(Device& device) {
  if (staging_) RL_TRY(device.transfers().copy(staging_, descriptor_.address, image_.layout.size));
  RL_TRY(device.finish());
  RL_TRY(tryEach(device.workers(), image_.layout.extent[1], [&](size_t row) { return addRow(row); }));
  ++samples_;
  return {};
}

Result<std::string> Film::png(ToneMap toneMap) const {
  bool isLight = descriptor_.texel.encoding == abi::Encoding::Float;
  std::vector<uint8_t> pixels(sums_.size());
  std::ranges::transform(sums_, pixels.begin(), [&](double sum) {
    double value = sum > 0 ? sum / samples_ : 0;  // NaN becomes 0
    if (isLight) value = encodeSrgb(toneMap == ToneMap::Filmic ? filmic(value) : value);
    return std::lround(255 * std::min(value, 1.0));
  });

  std::string file;
  auto append = [](void* text, void* data, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
  };
  auto [width, height, depth] = image_.layout.extent;
  if (!stbi_write_png_to_func(append, &file, width, height, kChannels, pixels.data(), 0))
    return makeError(ErrorKind::OutOfMemory, "out of memory while encoding the picture");
  return file;
}

}  // namespace rl::tool
