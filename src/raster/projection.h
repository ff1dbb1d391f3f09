// From clip space to the screen, for one vertex or for eight: see shaderlib/lanes.h.
#pragma once

#include "raster/records.h"
#include "shaderlib/lanes.h"

namespace rl::raster::inline RL_BUILD {

using namespace shaderlib;

template <class Number>
struct PositionIn {
  Number x, y, z, w;
};
using Position = PositionIn<Real>;

// The least w that is drawn.
constexpr float kNearestW = 0x1p-100f;

// Negative outside the plane, which is one of those before kFirstClipDistance.
template <class Number>
RL_INLINE Number distanceTo(uint32_t plane, const ViewVolume& volume, const PositionIn<Number>& p) {
  switch (plane) {
    case kLeft:
      return p.x - volume.low[0] * p.w;
    case kRight:
      return volume.high[0] * p.w - p.x;
    case kTop:
      return p.y - volume.low[1] * p.w;
    case kBottom:
      return volume.high[1] * p.w - p.y;
    case kNear:
      return p.z;
    case kFar:
      return p.w - p.z;
    default:
      return p.w - kNearestW;
  }
}

struct ScreenPosition {
  Int x, y;
  Real depth, inverseW;
};

// Whatever the position, the result lies within the guard band.
RL_INLINE ScreenPosition toScreen(const ViewVolume& volume, const Position& p) {
  constexpr float kLeast = -kGuardBand * kSubPixels, kMost = (draw::kMaxSide + kGuardBand) * kSubPixels;
  Real w = atLeast(p.w, kNearestW);
  auto scaled = [&](Real value, uint32_t axis) {
    return fused(value / w, Real(volume.scale[axis]), Real(volume.offset[axis]));
  };
  auto snapped = [](Real value) {
    return toInt(__builtin_elementwise_roundeven(clampTo(value, kLeast, kMost)));
  };
  return {snapped(scaled(p.x, 0)), snapped(scaled(p.y, 1)), scaled(p.z, 2), 1 / w};
}

// Vulkan's "Depth Bias Computation", for a polygon with these slopes and this greatest depth.
RL_INLINE Real depthOffsetOf(const DepthOffset& offset, Real perX, Real perY, Real deepest) {
  constexpr uint32_t kExponent = 0x7f800000;
  Real resolution =
      offset.resolution != 0 ? Real(offset.resolution) : floatOf(bitsOf(deepest) & kExponent) * 0x1p-23f;
  const draw::DepthBias& bias = offset.bias;
  Real sum = atLeast(magnitude(perX), magnitude(perY)) * bias.slopeFactor + resolution * bias.constantFactor;
  return bias.clamp > 0 ? atMost(sum, bias.clamp) : bias.clamp < 0 ? atLeast(sum, bias.clamp) : sum;
}

}  // namespace rl::raster::inline RL_BUILD
