#include "reference_format.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <sstream>

namespace rl::test {
namespace {

double smallFloat(uint32_t field, int fractionBits) {
  int exponent = static_cast<int>(field >> fractionBits & 31);
  double fraction = std::ldexp(field % (1u << fractionBits), -fractionBits);
  double size = exponent == 0 ? std::ldexp(fraction, -14) : std::ldexp(1 + fraction, exponent - 15);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return field >> 15 ? -size : size;
}

}  // namespace

double decodeSrgb(double value) {
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

// A name lists its channels from the first byte on, or from the highest bit down if they are packed.
ReferenceFormat::ReferenceFormat(VkFormat number, std::string_view fullName)
    : number(number), name(fullName) {
  std::istringstream parts(name);
  std::string channels;
  std::getline(parts, channels, '_');
  std::getline(parts, kind, '_');
  if (channels == "X8") {
    channels += kind;
    std::getline(parts, kind, '_');
  }
  std::vector<std::pair<char, int>> fields;
  std::istringstream letters(channels);
  for (std::pair<char, int> field; letters >> field.first >> field.second;) fields.push_back(field);
  if (name.find("PACK") != std::string::npos) std::ranges::reverse(fields);
  int position = 0;
  for (auto [letter, width] : fields) {
    size_t channel = std::string_view("RGBAE").find(letter == 'D' || letter == 'S' ? 'R' : letter);
    if (letter != 'X') {
      bits[channel] = width;
      shift[channel] = position;
    }
    position += width;
  }
  size = position / 8;
}

uint32_t ReferenceFormat::field(const std::byte* texel, int channel) const {
  unsigned __int128 all = 0;
  std::memcpy(&all, texel, size);
  return static_cast<uint32_t>((all >> shift[channel]) % (uint64_t{1} << bits[channel]));
}

Color ReferenceFormat::decode(const std::byte* texel) const {
  Color color{0, 0, 0, 1};
  for (int i = 0; i < 4 && bits[i] != 0; ++i) {
    uint32_t code = field(texel, i);
    double range = std::ldexp(1, bits[i]);
    double signedCode = code < range / 2 ? code : code - range;
    double& value = color[i];
    if (kind == "UINT") value = code;
    if (kind == "SINT") value = signedCode;
    if (kind == "UNORM" || kind == "SRGB") value = code / (range - 1);
    if (kind == "SRGB" && i < 3) value = decodeSrgb(value);
    if (kind == "SNORM") value = std::max(signedCode / (range / 2 - 1), -1.0);
    if (kind == "SFLOAT") value = bits[i] == 32 ? std::bit_cast<float>(code) : smallFloat(code, 10);
    if (kind == "UFLOAT")
      value = bits[4] != 0 ? std::ldexp(code, static_cast<int>(field(texel, 4)) - 24)
                           : smallFloat(code, bits[i] - 5);
  }
  return color;
}

Color ReferenceFormat::colorOf(const Words& words) const {
  Color color;
  for (int i = 0; i < 4; ++i) {
    color[i] = std::bit_cast<float>(words[i]);
    if (kind == "UINT") color[i] = words[i];
    if (kind == "SINT") color[i] = static_cast<int32_t>(words[i]);
  }
  return color;
}

const std::vector<ReferenceFormat>& referenceFormats() {
#define F(name)             \
  {                         \
    VK_FORMAT_##name, #name \
  }
  static const std::vector<ReferenceFormat> kFormats = {F(R4G4_UNORM_PACK8),
                                                        F(R4G4B4A4_UNORM_PACK16),
                                                        F(B4G4R4A4_UNORM_PACK16),
                                                        F(R5G6B5_UNORM_PACK16),
                                                        F(B5G6R5_UNORM_PACK16),
                                                        F(R5G5B5A1_UNORM_PACK16),
                                                        F(B5G5R5A1_UNORM_PACK16),
                                                        F(A1R5G5B5_UNORM_PACK16),
                                                        F(R8_UNORM),
                                                        F(R8_SNORM),
                                                        F(R8_UINT),
                                                        F(R8_SINT),
                                                        F(R8_SRGB),
                                                        F(R8G8_UNORM),
                                                        F(R8G8_SNORM),
                                                        F(R8G8_UINT),
                                                        F(R8G8_SINT),
                                                        F(R8G8_SRGB),
                                                        F(R8G8B8A8_UNORM),
                                                        F(R8G8B8A8_SNORM),
                                                        F(R8G8B8A8_UINT),
                                                        F(R8G8B8A8_SINT),
                                                        F(R8G8B8A8_SRGB),
                                                        F(B8G8R8A8_UNORM),
                                                        F(B8G8R8A8_SNORM),
                                                        F(B8G8R8A8_UINT),
                                                        F(B8G8R8A8_SINT),
                                                        F(B8G8R8A8_SRGB),
                                                        F(A8B8G8R8_UNORM_PACK32),
                                                        F(A8B8G8R8_SNORM_PACK32),
                                                        F(A8B8G8R8_UINT_PACK32),
                                                        F(A8B8G8R8_SINT_PACK32),
                                                        F(A8B8G8R8_SRGB_PACK32),
                                                        F(A2R10G10B10_UNORM_PACK32),
                                                        F(A2R10G10B10_UINT_PACK32),
                                                        F(A2B10G10R10_UNORM_PACK32),
                                                        F(A2B10G10R10_UINT_PACK32),
                                                        F(R16_UNORM),
                                                        F(R16_SNORM),
                                                        F(R16_UINT),
                                                        F(R16_SINT),
                                                        F(R16_SFLOAT),
                                                        F(R16G16_UNORM),
                                                        F(R16G16_SNORM),
                                                        F(R16G16_UINT),
                                                        F(R16G16_SINT),
                                                        F(R16G16_SFLOAT),
                                                        F(R16G16B16A16_UNORM),
                                                        F(R16G16B16A16_SNORM),
                                                        F(R16G16B16A16_UINT),
                                                        F(R16G16B16A16_SINT),
                                                        F(R16G16B16A16_SFLOAT),
                                                        F(R32_UINT),
                                                        F(R32_SINT),
                                                        F(R32_SFLOAT),
                                                        F(R32G32_UINT),
                                                        F(R32G32_SINT),
                                                        F(R32G32_SFLOAT),
                                                        F(R32G32B32_UINT),
                                                        F(R32G32B32_SINT),
                                                        F(R32G32B32_SFLOAT),
                                                        F(R32G32B32A32_UINT),
                                                        F(R32G32B32A32_SINT),
                                                        F(R32G32B32A32_SFLOAT),
                                                        F(B10G11R11_UFLOAT_PACK32),
                                                        F(E5B9G9R9_UFLOAT_PACK32),
                                                        F(D16_UNORM),
                                                        F(X8_D24_UNORM_PACK32),
                                                        F(D32_SFLOAT),
                                                        F(S8_UINT),
                                                        F(A4R4G4B4_UNORM_PACK16),
                                                        F(A4B4G4R4_UNORM_PACK16)};
#undef F
  return kFormats;
}

const ReferenceFormat& referenceFormat(uint32_t number) {
  return *std::ranges::find(referenceFormats(), number, &ReferenceFormat::number);
}

}  // namespace rl::test
