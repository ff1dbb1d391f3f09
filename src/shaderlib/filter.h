// The arithmetic of sampling that the inlined and the general routines share.
#pragma once

#include "shaderlib/texel.h"

namespace rl::shaderlib {

// Two weights of this size multiply exactly, so a bilinear filter's sum to 1 and opaque texels stay opaque.
constexpr uint32_t kWeightBits = 12;
constexpr int32_t kWholeWeight = 1 << kWeightBits;

// Two neighbours along an axis, or two levels.
struct Pair {
  int32_t first;
  float secondWeight;

  RL_INLINE float weight(bool second) const { return pick(second, secondWeight, 1 - secondWeight); }
};

RL_INLINE Pair pairAt(int32_t fixedPoint, bool linear) {
  return {fixedPoint >> kWeightBits,
          static_cast<float>(fixedPoint & pick(linear, kWholeWeight - 1, 0)) * (1.0f / kWholeWeight)};
}

// The texels round `coordinate * side`, before the address mode applies.
RL_INLINE Pair texelsAt(float coordinate, uint32_t side, bool linear) {
  auto scale = static_cast<float>(static_cast<int32_t>(side << kWeightBits));
  float position = fused(coordinate, scale, pick(linear, 0.5f - 0.5f * kWholeWeight, 0.0f));
  return pairAt(static_cast<int32_t>(__builtin_floorf(clampTo(position, -0x1p30f, 0x1p30f))), linear);
}

// 0 for infinity and NaN.
RL_INLINE float fractionOf(float x) { return atLeast(x - __builtin_floorf(x), 0.0f); }

RL_INLINE uint32_t layerAt(float coordinate, uint32_t layers) {
  auto last = static_cast<float>(static_cast<int32_t>(layers - 1));
  return bitsOf(clampTo(coordinate, 0.0f, last) + kRounder) - bitsOf(kRounder);
}

struct Filtering {
  Pair levels;
  bool linear;
};

RL_INLINE Filtering filteringFor(const abi::SamplerDescriptor& sampler, uint32_t flags, uint32_t levels,
                                 float lod) {
  lod = clampTo(lod + sampler.lodBias, sampler.minLod, sampler.maxLod);
  auto last = static_cast<float>(static_cast<int32_t>(levels - 1));
  auto level = static_cast<int32_t>(clampTo(lod, 0.0f, last) * kWholeWeight);
  bool blend = (flags & abi::kSamplerMipmapLinear) != 0;
  return {pairAt(level + pick(blend, 0, kWholeWeight / 2 - 1), blend),
          (flags & pick(lod > 0, abi::kSamplerMinifyLinear, abi::kSamplerMagnifyLinear)) != 0};
}

RL_INLINE void accumulate(Texel& sum, float weight, const Texel& texel) {
#pragma clang loop unroll(full)
  for (uint32_t i = 0; i < 4; ++i)
    sum.channel[i] = bitsOf(fused(weight, floatOf(texel.channel[i]), floatOf(sum.channel[i])));
}

// A loop, so that `source.filter` is in the code once.
template <class Source>
RL_INLINE Texel blendLevels(const Source& source, const Filtering& filtering) {
  Texel sum{};
  int32_t level = filtering.levels.first;
  float weight = filtering.levels.weight(false), next = filtering.levels.weight(true);
#pragma clang loop unroll(disable)
  do {
    accumulate(sum, weight, source.filter(level++, filtering.linear));
    weight = next;
    next = 0;
  } while (weight > 0);
  return sum;
}

}  // namespace rl::shaderlib
