// The commonest kind of sampling: two dimensions, no offset, and a sampler with kSamplerPlain.
#pragma once

#include "shaderlib/addressing.h"
#include "shaderlib/filter.h"

namespace rl::shaderlib {

RL_INLINE bool isPlain(uint32_t samplerFlags, uint32_t shape, int32_t offsetX, int32_t offsetY) {
  return (shape == abi::k2D || shape == abi::k2DArray) && (offsetX | offsetY) == 0 &&
         (samplerFlags & abi::kSamplerPlain);
}

// An axis that repeats or clamps to its edge.
class PlainAxis {
 public:
  RL_INLINE PlainAxis(float coordinate, bool repeats)
      : coordinate_(pick(repeats, fractionOf(coordinate), coordinate)), repeats_(repeats) {}

  struct Taps {
    uint32_t first, second;
    Pair pair;
  };

  RL_INLINE Taps taps(uint32_t side, bool linear) const {
    Pair pair = texelsAt(coordinate_, side, linear);
    uint32_t below = pick(repeats_, side - 1, 0u), above = side - 1 - below;
    auto wrap = [&](int32_t i) {
      return pick(i < 0, below, pick(i >= static_cast<int32_t>(side), above, static_cast<uint32_t>(i)));
    };
    return {wrap(pair.first), wrap(pair.first + 1), pair};
  }

 private:
  float coordinate_;
  bool repeats_;
};

// `Texels` has `size()`, and `add(sum, weight, address)`.
template <class Texels>
class PlainSource {
 public:
  RL_INLINE PlainSource(const abi::ImageDescriptor& image, Texels texels, uint32_t samplerFlags,
                        uint32_t shape, float x, float y, float z)
      : image_(image),
        texels_(texels),
        u_(x, (samplerFlags & abi::kSamplerRepeatU) != 0),
        v_(y, (samplerFlags & abi::kSamplerRepeatV) != 0),
        layer_(isArray(shape) ? layerAt(z, image.layers) : 0) {}

  RL_INLINE Texel filter(uint32_t index, bool linear) const {
    Level level(image_, index);
    PlainAxis::Taps x = u_.taps(level.side[0], linear), y = v_.taps(level.side[1], linear);
    Texel sum{};
#pragma clang loop unroll(disable)
    for (uint32_t tap = 0; tap < 4; ++tap) {
      bool right = (tap & 1) != 0, lower = tap > 1;
      Place place{pick(right, x.second, x.first), pick(lower, y.second, y.first), 0, layer_};
      texels_.add(sum, x.pair.weight(right) * y.pair.weight(lower), level.address(place, texels_.size()));
    }
    return sum;
  }

 private:
  const abi::ImageDescriptor& image_;
  Texels texels_;
  PlainAxis u_, v_;
  uint32_t layer_;
};

}  // namespace rl::shaderlib
