#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "reference_format.h"
#include "runtime/images.h"

namespace rl::test {

inline Words wordsOf(float r, float g, float b, float a) {
  return std::bit_cast<Words>(std::array{r, g, b, a});
}

template <class T>
std::string refusal(const Result<T>& result) {
  return result ? "accepted" : result.error().message;
}

// An image of random texels, all of them finite and of moderate size if they are floats.
struct TestImage {
  TestImage(uint32_t formatNumber, ImageExtent extent, uint32_t levels = 1, uint32_t layers = 1,
            uint32_t seed = 1)
      : format(referenceFormat(formatNumber)),
        layout(*layOutImage(formatNumber, extent, levels, layers)),
        bytes(layout.size) {
    std::mt19937 random(seed);
    auto moderate = [](double value) { return std::abs(value) <= 2; };
    for (std::byte* texel = bytes.data(); texel != bytes.data() + bytes.size(); texel += format.size) {
      do std::generate_n(texel, format.size, [&] { return static_cast<std::byte>(random()); });
      while (format.isFloat() && !std::ranges::all_of(format.decode(texel), moderate));
    }
  }

  HostImage host() { return {layout, bytes.data()}; }
  DeviceImage placed() { return {layout, reinterpret_cast<uint64_t>(bytes.data())}; }

  abi::ImageDescriptor view(const ViewDescription& description = {}) {
    return *describeImage(layout, reinterpret_cast<uint64_t>(bytes.data()), description);
  }

  std::byte* at(int x, int y = 0, int z = 0, uint32_t layer = 0, uint32_t level = 0) {
    LevelLayout texels = layout.level(level);
    return &bytes.at(layer * layout.layerPitch + texels.offset + z * texels.slicePitch + y * texels.rowPitch +
                     x * format.size);
  }

  Color color(int x, int y = 0, int z = 0, uint32_t layer = 0, uint32_t level = 0) {
    return format.decode(at(x, y, z, layer, level));
  }

  const ReferenceFormat& format;
  ImageLayout layout;
  std::vector<std::byte> bytes;
};

}  // namespace rl::test
