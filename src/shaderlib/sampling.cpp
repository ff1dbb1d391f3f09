// The part of sampling that is inlined into shaders.
#include "shaderlib/cube.h"
#include "shaderlib/general.h"
#include "shaderlib/images.h"
#include "shaderlib/plain_sampling.h"

using namespace rl::abi;
using namespace rl::shaderlib;

namespace {

struct FourByteTexels {
  uint32_t imageFlags;

  RL_INLINE static uint32_t size() { return 4; }
  RL_INLINE void add(Texel& sum, float weight, const uint8_t* address) const {
    accumulate(sum, weight, loadFourBytes(imageFlags, address));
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
  uint32_t flags = sampler->flags;
  if (isPlain(flags, shape, offsetX, offsetY) && (image->flags & kImageFourBytes)) {
    PlainSource source(*image, FourByteTexels{image->flags}, flags, shape, x, y, z);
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
