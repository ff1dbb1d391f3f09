// Vulkan's "Scale Factor Operation" and "Texel Anisotropic Filtering".
#pragma once

#include "shaderlib/addressing.h"
#include "shaderlib/cube.h"
#include "shaderlib/exponential.h"

namespace rl::shaderlib::inline RL_BUILD {

// The squared length, in texels, of a step along one axis of the screen.
RL_INLINE Real squaredStep(const Images& image, uint32_t shape, const Direction& at, Direction step) {
  if (isCube(shape)) {
    Word face = faceOf(at);
    FaceVector p = ontoFace(face, at), d = ontoFace(face, step);
    Real scale = 0.5f / (p.outward * p.outward);
    step = {(d.s * p.outward - p.s * d.outward) * scale, (d.t * p.outward - p.t * d.outward) * scale,
            Real(0)};
  }
  auto squared = [](Real change, Word side) {
    Real texels = change * toReal(side);
    return texels * texels;
  };
  Real sum = squared(step.x, image.width);
  if (dimensionsOf(shape) > 1) sum += squared(step.y, image.height);
  if (dimensionsOf(shape) > 2) sum += squared(step.z, image.depth());
  return sum;
}

// Half the binary logarithm, within a quarter of a filter weight's last bit. Every sample waits for this, so
// it is shorter than binaryLogarithm. It is exact at powers of two, and takes zero for 2^-127.
RL_INLINE Real levelOf(Real squaredLength) {
  Word bits = bitsOf(squaredLength) - kRootOfHalf;
  Real excess = floatOf((bits & 0x7fffff) + kRootOfHalf) - 1;
  return fused(excess, polynomial(excess, 0.7208802f, -0.36245216f, 0.25875737f, -0.16481775f),
               0.5f * toReal(Int(bits) >> 23));
}

// A row of evenly spaced samples along the longer of two steps.
struct Probes {
  Real lod;
  Real count;
  Direction axis;  // 0 for a layer

  RL_INLINE Real offset(float probe) const { return (probe + 1) / (count + 1) - 0.5f; }
};

RL_INLINE Probes probesFor(const Images& image, uint32_t shape, const Direction& at, const Direction& dx,
                           const Direction& dy, uint32_t most) {
  Real alongX = squaredStep(image, shape, at, dx), alongY = squaredStep(image, shape, at, dy);
  Real longer = atLeast(atLeast(alongX, alongY), Real(0));  // never NaN, whose bits differ between targets
  if (most == 1) return {levelOf(longer), Real(1), {}};
  // Less than a texel needs no second probe, however thin it is.
  Real ratio = clampTo(longer / atMost(alongX, alongY), 1.0f, static_cast<float>(most * most));
  Real count = -floorOf(-__builtin_elementwise_sqrt(clampTo(longer, Real(1), ratio)));
  Mask isX = alongX > alongY;
  uint32_t axes = isCube(shape) ? 3 : dimensionsOf(shape);
  return {levelOf(longer / ratio),
          count,
          {pick(isX, dx.x, dy.x), axes > 1 ? pick(isX, dx.y, dy.y) : Real(0),
           axes > 2 ? pick(isX, dx.z, dy.z) : Real(0)}};
}

}  // namespace rl::shaderlib::inline RL_BUILD
