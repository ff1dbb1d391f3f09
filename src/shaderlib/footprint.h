// Which texels a filter reads in one level, and with what weights.
#pragma once

#include "shaderlib/addressing.h"
#include "shaderlib/cube.h"

namespace rl::shaderlib::inline RL_BUILD {

// Two weights of this size multiply exactly, so a bilinear filter's sum to 1 and opaque texels stay opaque.
constexpr uint32_t kWeightBits = 12;
constexpr int32_t kWholeWeight = 1 << kWeightBits;

// Two neighbours along an axis, or two levels.
struct Pair {
  Int first;
  Real weight[2];
};

RL_INLINE Pair pairAt(Int fixedPoint, Int fractionMask) {
  Real second = toReal(fixedPoint & fractionMask) * (1.0f / kWholeWeight);
  return {fixedPoint >> kWeightBits, {1 - second, second}};
}

// The texels round `coordinate * side`, before the address mode applies.
RL_INLINE Pair texelsAt(Real coordinate, Word side, Mask isLinear) {
  Real position =
      fused(coordinate, toReal(side << kWeightBits), pick(isLinear, 0.5f - 0.5f * kWholeWeight, 0.0f));
  return pairAt(toInt(floorOf(clampTo(position, -0x1p30f, 0x1p30f))), pick(isLinear, kWholeWeight - 1, 0));
}

// Below 1, to which the difference rounds for a tiny negative number. 0 for infinity and NaN.
RL_INLINE Real fractionOf(Real x) { return clampTo(x - floorOf(x), 0.0f, 0x1.fffffep-1f); }

// Drops whole periods, which would not fit in fixed point.
RL_INLINE Real reduce(Real coordinate, uint32_t mode) {
  if (mode == abi::kRepeat) return fractionOf(coordinate);
  return mode == abi::kMirroredRepeat ? 2 * fractionOf(0.5f * coordinate) : coordinate;
}

// Only an offset takes the index of a reduced coordinate further than one period out.
RL_INLINE Int modulo(Int index, Int period, bool hasOffset) {
  if (hasOffset) return index - period * toInt(floorOf((toReal(index) + 0.5f) / toReal(period)));
  return pick(index < 0, index + period, pick(index < period, index, index - period));
}

// Two texels along one axis. One in the border has no weight.
struct Span {
  Word index[2];
  Real weight[2];
};

RL_INLINE Span wrap(const Pair& pair, Word side, uint32_t mode, bool hasOffset) {
  Span span;
  RL_UNROLL for (int32_t i = 0; i < 2; ++i) {
    Int index = pair.first + i, last = Int(side) - 1;
    span.weight[i] = pair.weight[i];
    if (mode == abi::kRepeat) {
      index = modulo(index, Int(side), hasOffset);
    } else if (mode == abi::kMirroredRepeat) {
      index = modulo(index, Int(2 * side), hasOffset);
      index = atMost(index, 2 * last + 1 - index);
    } else {
      if (mode == abi::kMirrorClampToEdge) index ^= index >> 31;
      if (mode == abi::kClampToBorder) span.weight[i] = pick(Word(index) < side, pair.weight[i], 0.0f);
      index = clampTo(index, 0, last);
    }
    span.index[i] = Word(index);
  }
  return span;
}

// Bit n of a tap's number chooses the second texel along axis n. Every position is inside the image.
struct Taps {
  Word position[8];
  Real weight[8];
  Real borderWeight;
  uint32_t count;  // 1, 4 or 8
};

RL_INLINE void spanSquare(Taps& taps, const Level& level, Word start, const Span& x, const Span& y) {
  RL_UNROLL for (uint32_t tap = 0; tap < 4; ++tap) {
    taps.position[tap] = start + level.row(y.index[tap >> 1]) + level.column(x.index[tap & 1]);
    taps.weight[tap] = x.weight[tap & 1] * y.weight[tap >> 1];
  }
}

RL_INLINE void extrudeSquare(Taps& taps, const Level& level, const Span& z) {
  RL_UNROLL for (uint32_t tap = 8; tap-- > 0;) {
    taps.position[tap] = taps.position[tap & 3] + level.slice(z.index[tap >> 2]);
    taps.weight[tap] = taps.weight[tap & 3] * z.weight[tap >> 2];
  }
}

// The faces of each lane's cube.
struct Faces {
  Word firstLayer, lastLayer, layerPitch;

  // Even in a view that is no cube, this is inside the image.
  RL_INLINE Word start(const Level& level, Word face) const {
    return level.start + level.ofBytes(atMost(firstLayer + face, lastLayer) * layerPitch);
  }
};

// Moves the taps that a linear filter has beyond an edge to the next face. There is no texel beyond a corner,
// so the three that meet there share its weight.
[[gnu::noinline]] inline void crossEdges(Taps& taps, const Level& level, const Faces& faces, Word face,
                                         Int firstX, Int firstY, Mask isLinear) {
  Real cornerWeight = 0;
  Mask isCorner[4];
  RL_ROLLED for (int32_t tap = 0; tap < 4; ++tap) {
    Int x = firstX + (tap & 1), y = firstY + (tap >> 1);
    Mask beyondX = isLinear && Word(x) >= level.width, beyondY = isLinear && Word(y) >= level.width;
    isCorner[tap] = beyondX && beyondY;
    cornerWeight = pick(isCorner[tap], taps.weight[tap], cornerWeight);
    if (!any(beyondX != beyondY)) continue;
    CubeTexel texel = acrossEdge(face, x, y, Int(level.width));
    Word position =
        faces.start(level, texel.face) + level.row(atMost(texel.y, level.height - 1)) + level.column(texel.x);
    taps.position[tap] = pick(beyondX != beyondY, position, taps.position[tap]);
  }
  for (uint32_t tap = 0; tap < 4; ++tap)
    taps.weight[tap] = pick(isCorner[tap], 0.0f, fused(cornerWeight, 1.0f / 3, taps.weight[tap]));
}

}  // namespace rl::shaderlib::inline RL_BUILD
