#include <algorithm>
#include <cmath>

#include "files/exr.h"
#include "files/picture.h"
#include "files/png.h"

namespace rl::tool {
namespace {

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

FileContent encodeNpy(const Path& path, const Picture& picture) {
  const Array form{{raylathe::DataType::Kind::Float, sizeof(float)},
                   {picture.size.height, picture.size.width, Picture::kChannels}};
  const auto* bytes = reinterpret_cast<const char*>(picture.values.data());
  return {path, {bytes, std::span(picture.values).size_bytes()}, npyHeader(form)};
}

}  // namespace

Status checkPictureName(const Path& path) {
  const std::string extension = extensionOf(path);
  if (extension == ".png" || extension == ".exr" || extension == ".npy") return {};
  return invalidInput("the name of the picture ", path.string(), " must end in .png, .exr or .npy");
}

std::vector<uint8_t> screenValuesOf(const Picture& picture, ToneMap toneMap) {
  const SrgbEncoder srgb;
  std::vector<uint8_t> pixels(picture.values.size());
  std::ranges::transform(picture.values, pixels.begin(), [&](double value) -> uint8_t {
    value = value > 0 ? value : 0;  // NaN becomes 0
    if (!picture.holdsLight) return std::lround(255 * std::min(value, 1.0));
    return srgb.encode(std::min(toneMap == ToneMap::Filmic ? filmic(value) : value, 1.0));
  });
  return pixels;
}

Result<FileContent> encodePicture(const Path& path, const Picture& picture, ToneMap toneMap) {
  const std::string extension = extensionOf(path);
  if (extension == ".npy") return encodeNpy(path, picture);
  if (extension == ".exr") return FileContent{path, RL_TRY(encodeExr(picture))};
  const auto [width, height] = picture.size;
  return FileContent{path, RL_TRY(encodePng(width, height, screenValuesOf(picture, toneMap)))};
}

}  // namespace rl::tool
