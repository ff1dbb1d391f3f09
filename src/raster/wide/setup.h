// Culls eight shapes at once, and finds their outlines, bounds and planes.
#pragma once

#include "raster/projection.h"
#include "raster/wide/vectors.h"

namespace rl::raster::inline RL_BUILD {

struct Planes {
  Real atOrigin, perX, perY;
};

RL_INLINE Planes operator*(const Planes& planes, Real factor) {
  return {planes.atOrigin * factor, planes.perX * factor, planes.perY * factor};
}

// Eight of what follows the pointers in a Primitive, word for word.
struct WidePrimitive {
  Int originX, originY;
  Planes inverseW, perspective[2], linear[2], depth;
  Int isFrontFacing, index, layer, viewport;
  Int outlineX[4], outlineY[4];
  Int left, top, right, bottom;
};

constexpr size_t kPointersSize = offsetof(abi::Primitive, originX);
constexpr size_t kNumbersSize = sizeof(WidePrimitive) / kLanes;
static_assert(kPointersSize + kNumbersSize == sizeof(Primitive));

class ShapeSetup {
 public:
  RL_INLINE ShapeSetup(const SetupState& state, const Corner* corners, const Shape* shapes, uint32_t count)
      : state_(state) {
    RL_UNROLL for (uint32_t i = 0; i < 3; ++i) {
      Words words = loadLanes<sizeof(Corner)>([&](uint32_t lane) {
        return reinterpret_cast<const uint8_t*>(corners + shapes[atMost(lane, count - 1)].corners[i]);
      });
      v_[i] = {Int(words.word[0]), Int(words.word[1]), floatOf(words.word[2]), floatOf(words.word[3])};
    }
    // Doubles hold these products exactly.
    auto exact = [](Int value) { return __builtin_convertvector(value, Vector<double>); };
    area_ = __builtin_convertvector(exact(v_[1].x - v_[0].x) * exact(v_[2].y - v_[0].y) -
                                        exact(v_[2].x - v_[0].x) * exact(v_[1].y - v_[0].y),
                                    Real);
  }

  // Returns the lanes that may cover a sample.
  RL_INLINE Mask outline(WidePrimitive& p) const {
    Mask isClockwise = area_ > 0;
    Mask isFront = state_.frontIsClockwise ? isClockwise : ~isClockwise;
    p.isFrontFacing = isFront & 1;
    trace(v_[0].x, v_[1].x, v_[2].x, isClockwise, p.outlineX);
    trace(v_[0].y, v_[1].y, v_[2].y, isClockwise, p.outlineY);
    bound(p.outlineX, state_.scissor.left, state_.scissor.right, p.originX, p.left, p.right);
    bound(p.outlineY, state_.scissor.top, state_.scissor.bottom, p.originY, p.top, p.bottom);
    Mask isKept = pick(isFront, Int(-state_.keepsFront), Int(-state_.keepsBack));
    return isKept & (area_ != 0) & (p.left < p.right) & (p.top < p.bottom);
  }

  RL_INLINE void interpolate(WidePrimitive& p) const {
    Real x = toReal(p.originX * kSubPixels - v_[0].x), y = toReal(p.originY * kSubPixels - v_[0].y);
    // The weight of one corner grows with the distance from the opposite side.
    auto weight = [&](const ScreenPosition& other, Real scale) {
      Real sideX = toReal(other.x - v_[0].x), sideY = toReal(other.y - v_[0].y);
      return Planes{fused(x, sideY, -y * sideX), sideY * kSubPixels, -sideX * kSubPixels} * scale;
    };
    Real inverseArea = 1 / area_;
    p.linear[0] = weight(v_[2], inverseArea);
    p.linear[1] = weight(v_[1], -inverseArea);
    p.perspective[0] = p.linear[0] * v_[1].inverseW;
    p.perspective[1] = p.linear[1] * v_[2].inverseW;
    p.inverseW = through(p.linear, v_[0].inverseW, v_[1].inverseW, v_[2].inverseW);
    p.depth = through(p.linear, v_[0].depth, v_[1].depth, v_[2].depth);
    if (!state_.depthOffset.bias.enable) return;
    Real deepest = atLeast(v_[0].depth, atLeast(v_[1].depth, v_[2].depth));
    p.depth.atOrigin += depthOffsetOf(state_.depthOffset, p.depth.perX, p.depth.perY, deepest);
  }

 private:
  RL_INLINE void trace(Int first, Int second, Int third, Mask isClockwise, Int* outline) const {
    outline[0] = pick(isClockwise, third, second);
    outline[1] = first;
    outline[2] = pick(isClockwise, second, third);
    outline[3] = state_.makesParallelograms ? second + third - first : outline[0];
  }

  // The origin ignores the scissor, so that the scissor never changes how a value is rounded.
  RL_INLINE void bound(const Int* outline, int32_t low, int32_t high, Int& origin, Int& begin,
                       Int& end) const {
    int32_t firstSample = state_.samples == 1 ? kSubPixels / 2 : kSubPixels / 8;
    Int from = least(least(outline[0], outline[1]), least(outline[2], outline[3]));
    Int to = most(most(outline[0], outline[1]), most(outline[2], outline[3]));
    origin = most((from + (firstSample - 1)) >> draw::kSubPixelBits, Int(0));
    begin = most(origin, Int(low));
    end = least((to + (kSubPixels - firstSample)) >> draw::kSubPixelBits, Int(high));
  }

  RL_INLINE static Planes through(const Planes* weights, Real first, Real second, Real third) {
    auto sum = [&](Real Planes::* part, Real start) {
      return fused(weights[0].*part, second - first, fused(weights[1].*part, third - first, start));
    };
    return {sum(&Planes::atOrigin, first), sum(&Planes::perX, 0), sum(&Planes::perY, 0)};
  }

  const SetupState& state_;
  ScreenPosition v_[3];
  Real area_;  // twice that of the triangle
};

inline uint32_t setUpShapes(const SetupState& sharedState, const Corner* corners, const Shape* shapes,
                            uint32_t count, Primitive* primitives, uint32_t* shapeNumbers) {
  const SetupState state = sharedState;
  uint32_t made = 0;
  for (uint32_t first = 0; first < count; first += kLanes) {
    ShapeSetup setup(state, corners, shapes + first, count - first);
    WidePrimitive wide{};
    uint32_t kept = laneBitsOf(setup.outline(wide) & (kLaneNumbers < count - first));
    if (kept == 0) continue;
    setup.interpolate(wide);

    // A culled lane writes to the place of the next that is kept, which then overwrites it.
    uint8_t* places[kLanes];
    RL_UNROLL for (uint32_t lane = 0; lane < kLanes; ++lane) {
      places[lane] = reinterpret_cast<uint8_t*>(primitives + made) + kPointersSize;
      shapeNumbers[made] = first + lane;
      made += kept >> lane & 1;
    }
    RL_UNROLL for (size_t part = 0; part < sizeof wide / sizeof(Words); ++part) {
      Words rows = transposed(load<Words>(reinterpret_cast<const uint8_t*>(&wide) + part * sizeof(Words)));
      RL_UNROLL for (uint32_t lane = 0; lane < kLanes; ++lane) {
        Vector<uint32_t, 4> words = lane < 4 ? rows.word[lane % 4].lo : rows.word[lane % 4].hi;
        store(places[lane] + part * sizeof words, words);
      }
    }
  }
  return made;
}

}  // namespace rl::raster::inline RL_BUILD
