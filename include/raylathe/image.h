#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "raylathe/device.h"

namespace raylathe {

// The values are VkFormat's, and any other that the Vulkan driver supports may be cast to this.
enum class Format : uint32_t {
  Unknown = 0,
  R8 = 9,      // unsigned and normalised
  Rgba8 = 37,  // likewise
  Rgba8Snorm = 38,
  Rgba8Srgb = 43,
  Rgba16Float = 97,
  R32Uint = 98,
  R32Int = 99,
  R32Float = 100,
  Rg32Uint = 101,
  Rg32Int = 102,
  Rg32Float = 103,
  Rgba32Uint = 107,
  Rgba32Int = 108,
  Rgba32Float = 109,
};

// Whether shaders read its texels as integers.
RAYLATHE_API bool holdsIntegers(Format format);

constexpr uint32_t kMaxImageSide = 16384;

// A shader sees all levels and layers, in the shape that it declares. A cube is six layers.
struct ImageDescription {
  uint32_t width = 1;
  uint32_t height = 1;
  Format format = Format::Rgba32Float;
  uint32_t depth = 1;
  uint32_t layers = 1;
  uint32_t levels = 1;
};

// One level of one layer. Its texels are packed tightly, top row first.
struct ImagePart {
  uint32_t level = 0;
  uint32_t layer = 0;
};

using Color = std::array<float, 4>;

class RAYLATHE_API Image : public Handle<struct ImageState> {
 public:
  using Handle::Handle;

  enum class Numbers { Normalised, Float, Integer };

  // Full of zeros.
  static Result<Image> create(const Device& device, const ImageDescription& description);
  // As Buffer::createSparse.
  static Result<Image> createSparse(const Device& device, const ImageDescription& description);

  ImageDescription description() const;
  Numbers numbers() const;

  // `texels` is the whole part, in the image's format.
  template <PlainRange Texels>
  Status write(const Texels& texels, ImagePart part = {}) {
    return writeBytes(std::as_bytes(std::span(texels)), part);
  }

  Result<std::vector<uint8_t>> read(ImagePart part = {}) const;

  // What a shader would read from the first part, unless it holds integers. A volume's rows run on through
  // its slices. `rows` is cut off at the last.
  Result<std::vector<Color>> readColors(uint32_t firstRow = 0, uint32_t rows = UINT32_MAX) const;

 private:
  Status writeBytes(std::span<const std::byte> bytes, ImagePart part);
};

// As in Vulkan. It belongs to no device.
struct Sampler {
  enum class Filter { Nearest, Linear };
  enum class Wrap { Repeat, MirroredRepeat, ClampToEdge, ClampToBorder, MirrorClampToEdge };
  enum class Border { Transparent, IntTransparent, Black, IntBlack, White, IntWhite };
  enum class Comparison { Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always };

  Filter magnify = Filter::Linear;
  Filter minify = Filter::Linear;
  Filter mipmap = Filter::Linear;
  std::array<Wrap, 3> wrap{};
  Border border = Border::Transparent;
  float lodBias = 0;
  float minLod = 0;
  float maxLod = 1000;
  float maxAnisotropy = 1;
  Comparison comparison = Comparison::LessOrEqual;  // for shadow samplers

  bool operator==(const Sampler&) const = default;
};

// For a sampler2D and its kin.
struct Texture {
  Image image;
  Sampler sampler = {};
};

}  // namespace raylathe
