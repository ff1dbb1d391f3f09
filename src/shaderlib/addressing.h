// Where the texels of an image are.
#pragma once

#include "abi/image.h"
#include "shaderlib/scalar.h"

namespace rl::shaderlib {

RL_INLINE bool isCube(uint32_t shape) { return shape == abi::kCube || shape == abi::kCubeArray; }

RL_INLINE bool isArray(uint32_t shape) { return shape >= abi::k1DArray; }

// Of one layer.
RL_INLINE uint32_t dimensionsOf(uint32_t shape) {
  if (shape == abi::k1D || shape == abi::k1DArray) return 1;
  return shape == abi::k3D ? 3 : 2;
}

// 0 for a null image.
RL_INLINE uint32_t sideAt(uint32_t side, uint32_t level) {
  return atLeast(side >> (level & 31), atMost(side, 1u));
}

RL_INLINE bool hasLevel(const abi::ImageDescriptor& image, int32_t level) {
  return static_cast<uint32_t>(level) < image.levels;
}

struct Place {
  uint32_t x, y, z, layer;
};

RL_INLINE Place placeOf(uint32_t shape, uint32_t x, uint32_t y, uint32_t z) {
  if (dimensionsOf(shape) == 1) return {x, 0, 0, isArray(shape) ? y : 0};
  if (shape == abi::k3D) return {x, y, z, 0};
  return {x, y, 0, shape == abi::k2D ? 0 : z};
}

// One level of an image, which must have it.
class Level {
 public:
  RL_INLINE Level(const abi::ImageDescriptor& image, uint32_t level)
      : side{sideAt(image.width, level), sideAt(image.height, level), sideAt(image.depth, level)},
        image_(image),
        offset_(image.levelOffset[level]) {}

  RL_INLINE explicit Level(const abi::ImageDescriptor& image)
      : side{image.width, image.height, image.depth}, image_(image) {}

  // Any image that has a width has all other sizes, so a coordinate that is a constant 0 costs nothing.
  RL_INLINE bool holds(const Place& place) const {
    auto within = [](uint32_t index, uint32_t count) -> uint32_t { return index <= count - 1; };
    return (static_cast<uint32_t>(place.x < side[0]) & within(place.y, side[1]) & within(place.z, side[2]) &
            within(place.layer, image_.layers)) != 0;
  }

  RL_INLINE uint8_t* address(const Place& place, uint32_t texelSize) const {
    uint32_t index = (place.z * side[1] + place.y) * side[0] + place.x;
    uint32_t offset = offset_ + place.layer * image_.layerPitch + index * texelSize;
    return reinterpret_cast<uint8_t*>(image_.address) + offset;
  }

  uint32_t side[3];

 private:
  const abi::ImageDescriptor& image_;
  uint32_t offset_ = 0;
};

}  // namespace rl::shaderlib
