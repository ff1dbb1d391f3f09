// The part of sampling that is inlined into shaders.
#include "shaderlib/cube.h"
#include "shaderlib/filter.h"
#include "shaderlib/general.h"
#include "shaderlib/images.h"

using namespace rl::abi;
using namespace rl::shaderlib;

namespace {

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

// An image with kImageFourBytes under a sampler with kSamplerPlain.
struct PlainSource {
  const ImageDescriptor& image;
  PlainAxis u, v;
  uint32_t layer;

  RL_INLINE Texel filter(uint32_t level, bool linear) const {
    Level texels(image, level);
    PlainAxis::Taps x = u.taps(texels.side[0], linear), y = v.taps(texels.side[1], linear);
    Texel sum{};
#pragma clang loop unroll(disable)
    for (uint32_t tap = 0; tap < 4; ++tap) {
      bool right = (tap & 1) != 0, lower = tap > 1;
      Place place{pick(right, x.second, x.first), pick(lower, y.second, y.first), 0, layer};
      accumulate(sum, x.pair.weight(right) * y.pair.weight(lower),
                 loadFourBytes(image.flags, texels.address(place, 4)));
    }
    return sum;
  }
};

// The squared length, in texels, of a step along one axis of the screen.
RL_INLINE float squaredStep(const ImageDescriptor& image, uint32_t shape, const Direction& at,
                            Direction step) {
  if (isCube(shape)) {
    uint32_t face = faceOf(at);
    FaceVector p = ontoFace(face, at), d = ontoFace(face, step);
    float scale = 0.5f / (p.outward * p.outward);
    step = {(d.s * p.outward - p.s * d.outward) * scale, (d.t * p.outward - p.t * d.outward) * scale, 0};
  }
  auto squared = [](float change, uint32_t side) {
    float texels = change * static_cast<float>(static_cast<int32_t>(side));
    return texels * texels;
  };
  float sum = squared(step.x, image.width);
  if (dimensionsOf(shape) > 1) sum += squared(step.y, image.height);
  if (dimensionsOf(shape) > 2) sum += squared(step.z, image.depth);
  return sum;
}

}  // namespace

void rl_image_sample(const ImageDescriptor* image, const SamplerDescriptor* sampler, uint32_t shape, float x,
                     float y, float z, float w, float lod, int32_t offsetX, int32_t offsetY, int32_t offsetZ,
                     uint32_t* texel) {
  static_assert(uint32_t{kImageFourBytes} == kSamplerPlain);
  uint32_t flags = sampler->flags;
  if ((shape == k2D || shape == k2DArray) && (offsetX | offsetY) == 0 &&
      (image->flags & flags & kSamplerPlain)) {
    PlainSource source{*image, PlainAxis(x, (flags & kSamplerRepeatU) != 0),
                       PlainAxis(y, (flags & kSamplerRepeatV) != 0),
                       shape == k2D ? 0 : layerAt(z, image->layers)};
    return deliver(blendLevels(source, filteringFor(*sampler, flags, image->levels, lod)), texel);
  }
  // The call gets a temporary of its own, so that the shader's result does not escape.
  Texel result;
  rl_general_sample(image, sampler, shape, x, y, z, w, lod, offsetX, offsetY, offsetZ, result.channel);
  deliver(result, texel);
}

float rl_image_gradient_lod(const ImageDescriptor* image, uint32_t shape, float x, float y, float z,
                            float dxX, float dxY, float dxZ, float dyX, float dyY, float dyZ) {
  return 0.5f * binaryLogarithm(atLeast(squaredStep(*image, shape, {x, y, z}, {dxX, dxY, dxZ}),
                                        squaredStep(*image, shape, {x, y, z}, {dyX, dyY, dyZ})));
}

void rl_image_gather(const ImageDescriptor* image, const SamplerDescriptor* sampler, uint32_t shape, float x,
                     float y, float z, float w, uint32_t component, int32_t offsetX, int32_t offsetY,
                     uint32_t* texel) {
  Texel result;
  rl_general_gather(image, sampler, shape, x, y, z, w, component, offsetX, offsetY, result.channel);
  deliver(result, texel);
}
