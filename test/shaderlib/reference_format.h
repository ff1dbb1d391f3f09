// Formats as the Vulkan specification defines them, worked out from their names in double precision.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <string>
#include <vector>

namespace rl::test {

using Color = std::array<double, 4>;
using Words = std::array<uint32_t, 4>;

double decodeSrgb(double value);

struct ReferenceFormat {
  ReferenceFormat(VkFormat number, std::string_view fullName);

  bool isInteger() const { return kind.ends_with("INT"); }
  bool isFloat() const { return kind.ends_with("FLOAT"); }
  uint32_t field(const std::byte* texel, int channel) const;
  Color decode(const std::byte* texel) const;
  // The meaning of what a shader gets from an image of this format.
  Color colorOf(const Words& words) const;

  uint32_t number;
  std::string name;
  std::string kind;  // UNORM, SFLOAT and so on
  uint32_t size = 0;
  std::array<int, 5> bits{}, shift{};  // the fifth is a shared exponent
};

const std::vector<ReferenceFormat>& referenceFormats();
const ReferenceFormat& referenceFormat(uint32_t number);

}  // namespace rl::test
