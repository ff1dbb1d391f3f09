#include <stb/stb_image.h>

#include <cstring>
#include <memory>

#include "files/exr.h"
#include "files/picture.h"
#include "raylathe/image.h"

namespace rl::tool {
namespace {

using Kind = raylathe::DataType::Kind;

constexpr size_t kMaxFileSize = INT32_MAX;
constexpr uint64_t kRgba = 4;

std::span<const unsigned char> bytesOf(std::string_view file) {
  return {reinterpret_cast<const unsigned char*>(file.data()), file.size()};
}

// Takes over memory that a decoder has allocated.
Array adopt(void* texels, Kind kind, uint64_t numberSize, uint64_t width, uint64_t height) {
  const std::unique_ptr<void, void (*)(void*)> owner(texels, std::free);
  return {{kind, numberSize},
          {1, height, width, kRgba},
          {static_cast<const char*>(texels), height * width * kRgba * numberSize}};
}

template <class Decoder>
Result<Array> decodeWith(Decoder* decoder, Kind kind, std::span<const unsigned char> file) {
  int width = 0, height = 0;
  const int size = int(file.size());
  if (stbi_info_from_memory(file.data(), size, &width, &height, nullptr)) RL_TRY(checkSides(width, height));
  auto* texels = decoder(file.data(), size, &width, &height, nullptr, kRgba);
  if (!texels) return invalidInput("not a readable image (", stbi_failure_reason(), ")");
  return adopt(texels, kind, sizeof *texels, width, height);
}

Result<Array> decodeWithStb(std::span<const unsigned char> file) {
  const int size = int(file.size());
  if (stbi_is_hdr_from_memory(file.data(), size))
    return decodeWith(stbi_loadf_from_memory, Kind::Float, file);
  if (stbi_is_16_bit_from_memory(file.data(), size))
    return decodeWith(stbi_load_16_from_memory, Kind::Unsigned, file);
  return decodeWith(stbi_load_from_memory, Kind::Unsigned, file);
}

Result<Array> decodeNumpy(std::string file) {
  Array array = RL_TRY(decodeNpy(std::move(file)));
  const Shape given = array.shape;
  if (given.size() < 3) array.shape.push_back(1);
  if (array.type.kind == Kind::Struct || given.empty() || given.size() > 4 || array.shape.back() > kRgba ||
      array.bytes.empty())
    return invalidInput(
        "an image is an array of numbers of the shape ([layers,] rows, columns[, 1 to 4 channels])",
        ", and this has the shape ", describe(given));
  array.shape.insert(array.shape.begin(), 4 - array.shape.size(), 1);
  return array;
}

Result<Array> decode(std::string file) {
  if (file.starts_with(kNpyMagic)) return decodeNumpy(std::move(file));
  return file.starts_with(kExrMagic) ? decodeExr(file) : decodeWithStb(bytesOf(file));
}

// Each number is divided by `One`.
template <class Number, int One = 1>
std::vector<float> convert(const Array& texels, size_t channels) {
  const size_t given = texels.shape.back(), count = texels.bytes.size() / (given * sizeof(Number));
  std::vector<float> values(count * channels);
  for (size_t texel = 0; texel < count; ++texel) {
    for (size_t channel = 0; channel < channels; ++channel) {
      const bool isAlpha = channel == kRgba - 1;
      const size_t source = given == 1 && !isAlpha ? 0 : channel;
      auto number = Number(isAlpha ? One : 0);
      if (source < given)
        std::memcpy(&number, &texels.bytes[(texel * given + source) * sizeof number], sizeof number);
      values[texel * channels + channel] = float(number) / One;
    }
  }
  return values;
}

}  // namespace

Status checkSides(int64_t width, int64_t height) {
  if (std::max(width, height) <= raylathe::kMaxImageSide) return {};
  return unsupported("more than ", raylathe::kMaxImageSide, " texels on a side");
}

Result<Array> readTexels(const Path& path) {
  Array texels = RL_TRY(aboutFile(path, decode(RL_TRY(readFile(path, kMaxFileSize)))));
  RL_TRY(aboutFile(path, checkSides(texels.shape[2], texels.shape[1])));
  return texels;
}

Result<Array> decodeAsRgbaBytes(std::string_view file) {
  return decodeWith(stbi_load_from_memory, Kind::Unsigned, bytesOf(file));
}

std::vector<float> colorsOf(const Array& texels, size_t channels) {
  const bool isSigned = texels.type.kind == Kind::Signed, isFloat = texels.type.kind == Kind::Float;
  switch (texels.type.size) {
    case 1:
      return (isSigned ? convert<int8_t> : convert<uint8_t, UINT8_MAX>)(texels, channels);
    case 2:
      if (isFloat) return convert<_Float16>(texels, channels);
      return (isSigned ? convert<int16_t> : convert<uint16_t, UINT16_MAX>)(texels, channels);
    case 4:
      return (isFloat ? convert<float> : isSigned ? convert<int32_t> : convert<uint32_t>)(texels, channels);
    default:
      return (isFloat ? convert<double> : isSigned ? convert<int64_t> : convert<uint64_t>)(texels, channels);
  }
}

}  // namespace rl::tool
