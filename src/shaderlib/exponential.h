// The two functions from which all other exponentials and logarithms are made.
#pragma once

#include "shaderlib/lanes.h"

namespace rl::shaderlib {

// The coefficients start with the constant one.
template <class... Rest>
RL_INLINE Real polynomial([[maybe_unused]] Real x, float first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0)
    return first;
  else
    return fused(polynomial(x, rest...), x, first);
}

RL_INLINE Real binaryExponential(Real x) {
  x = clampKeepingNan(x, -152, 129);
  Real rounded = x + kRounder;
  Real fraction = x - (rounded - kRounder);
  Real power =
      polynomial(fraction, 1, 0.693147004f, 0.240222454f, 0.055507075f, 0.00967136119f, 0.00132710615f);
  // Two factors reach denormals and infinity.
  auto whole = Int(bitsOf(rounded) - bitsOf(kRounder));
  Int half = whole >> 1;
  return power * powerOfTwo(half) * powerOfTwo(whole - half);
}

// The bits of the square root of a half. A logarithm reduces its argument to between that and twice as much.
constexpr uint32_t kRootOfHalf = 0x3f3504f3;

RL_INLINE Real binaryLogarithm(Real x) {
  Mask denormal = x < 0x1p-126f;
  Word bits = bitsOf(pick(denormal, x * 0x1p23f, x)) - kRootOfHalf;
  Int exponent = (Int(bits) >> 23) - pick(denormal, 23, 0);
  Real excess = floatOf((bits & 0x7fffff) + kRootOfHalf) - 1;
  Real slope = polynomial(excess, 1.44269502f, -0.721347392f, 0.48090905f, -0.360700339f, 0.287950367f,
                          -0.239020437f, 0.215516448f, -0.206756338f, 0.125707433f);
  Real result = pick(x < kInfinity, fused(excess, slope, toReal(exponent)), x);
  return pick(x <= 0, pick(x == 0, -kInfinity, __builtin_nanf("")), result);
}

RL_INLINE Real raise(Real base, Real exponent) { return binaryExponential(exponent * binaryLogarithm(base)); }

}  // namespace rl::shaderlib
