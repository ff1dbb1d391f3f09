#include <stb/stb_image.h>
#include <tinyexr.h>

#include <cstring>
#include <memory>

#include "files/picture.h"
#include "raylathe/image.h"

namespace rl::tool {
namespace {

using Kind = raylathe::DataType::Kind;

constexpr size_t kMaxFileSize = INT32_MAX;
constexpr std::string_view kExrMagic = "\x76\x2f\x31\x01";
constexpr uint64_t kRgba = 4;

Status checkSides(int64_t width, int64_t height) {
  if (std::max(width, height) <= raylathe::kMaxImageSide) return {};
  return unsupported("more than ", raylathe::kMaxImageSide, " texels on a side");
}

// Takes over memory that a decoder has allocated.
Array adopt(void* texels, Kind kind, uint64_t numberSize, uint64_t width, uint64_t height) {
  const std::unique_ptr<void, void (*)(void*)> owner(texels, std::free);
  return {{kind, numberSize},
          {1, height, width, kRgba},
          {static_cast<const char*>(texels), height * width * kRgba * numberSize}};
}

Result<Array> decodeExr(std::span<const unsigned char> file) {
  float* texels = nullptr;
  int width = 0, height = 0;
  const char* reason = nullptr;
  const int status = LoadEXRFromMemory(&texels, &width, &height, file.data(), file.size(), &reason);
  const std::unique_ptr<const char, void (*)(const char*)> owner(reason, FreeEXRErrorMessage);
  const std::string_view lines = reason ? reason : "OpenEXR";
  if (status != TINYEXR_SUCCESS)
    return invalidInput("not a readable image (", lines.substr(0, lines.find('\n')), ")");
  return adopt(texels, Kind::Float, sizeof(float), width, height);
}

Result<Array> decodeWithStb(std::span<const unsigned char> file) {
  int width = 0, height = 0;
  const int size = int(file.size());
  if (stbi_info_from_memory(file.data(), size, &width, &height, nullptr)) RL_TRY(checkSides(width, height));
  auto decode = [&](auto* decoder, Kind kind) -> Result<Array> {
    auto* texels = decoder(file.data(), size, &width, &height, nullptr, kRgba);
    if (!texels) return invalidInput("not a readable image (", stbi_failure_reason(), ")");
    return adopt(texels, kind, sizeof *texels, width, height);
  };
  if (stbi_is_hdr_from_memory(file.data(), size)) return decode(stbi_loadf_from_memory, Kind::Float);
  if (stbi_is_16_bit_from_memory(file.data(), size)) return decode(stbi_load_16_from_memory, Kind::Unsigned);
  return decode(stbi_load_from_memory, Kind::Unsigned);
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
  const std::span bytes(reinterpret_cast<const unsigned char*>(file.data()), file.size());
  return file.starts_with(kExrMagic) ? decodeExr(bytes) : decodeWithStb(bytes);
}

template <class T>
float load(const char* bytes) {
  T number;
  std::memcpy(&number, bytes, sizeof number);
  return float(number);
}

float numberAt(const char* bytes, const raylathe::DataType& type) {
  const bool isSigned = type.kind == Kind::Signed, isFloat = type.kind == Kind::Float;
  switch (type.size) {
    case 1:
      return isSigned ? load<int8_t>(bytes) : load<uint8_t>(bytes) / float(UINT8_MAX);
    case 2:
      if (isFloat) return load<_Float16>(bytes);
      return isSigned ? load<int16_t>(bytes) : load<uint16_t>(bytes) / float(UINT16_MAX);
    case 4:
      return isFloat ? load<float>(bytes) : isSigned ? load<int32_t>(bytes) : load<uint32_t>(bytes);
    default:
      return isFloat ? load<double>(bytes) : isSigned ? load<int64_t>(bytes) : load<uint64_t>(bytes);
  }
}

}  // namespace

Result<Array> readTexels(const Path& path) {
  Array texels = RL_TRY(aboutFile(path, decode(RL_TRY(readFile(path, kMaxFileSize)))));
  RL_TRY(aboutFile(path, checkSides(texels.shape[2], texels.shape[1])));
  return texels;
}

std::vector<float> rgbaOf(const Array& texels) {
  const size_t channels = texels.shape.back(), size = texels.type.size;
  std::vector<float> values;
  values.reserve(texels.bytes.size() / (channels * size) * kRgba);
  for (size_t start = 0; start < texels.bytes.size(); start += channels * size) {
    std::array<float, kRgba> texel{0, 0, 0, 1};
    for (size_t i = 0; i < channels; ++i) texel[i] = numberAt(&texels.bytes[start + i * size], texels.type);
    if (channels == 1) texel[1] = texel[2] = texel[0];
    values.insert(values.end(), texel.begin(), texel.end());
  }
  return values;
}

}  // namespace rl::tool
