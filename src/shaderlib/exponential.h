// The two functions from which all other exponentials and logarithms are made.
#pragma once

#include "shaderlib/scalar.h"

namespace rl::shaderlib {

RL_INLINE float binaryExponential(float x) {
  x = clampKeepingNan(x, -152, 129);
  float rounded = x + kRounder;
  float fraction = x - (rounded - kRounder);
  float power =
      polynomial(fraction, 1, 0.693147004f, 0.240222454f, 0.055507075f, 0.00967136119f, 0.00132710615f);
  // Two factors reach denormals and infinity.
  auto whole = static_cast<int32_t>(bitsOf(rounded) - bitsOf(kRounder));
  int32_t half = whole >> 1;
  return power * powerOfTwo(half) * powerOfTwo(whole - half);
}

RL_INLINE float binaryLogarithm(float x) {
  constexpr uint32_t kRootOfHalf = 0x3f3504f3;
  bool denormal = x < 0x1p-126f;
  uint32_t bits = bitsOf(pick(denormal, x * 0x1p23f, x)) - kRootOfHalf;
  int32_t exponent = (static_cast<int32_t>(bits) >> 23) - pick(denormal, 23, 0);
  float excess = floatOf((bits & 0x7fffff) + kRootOfHalf) - 1;
  float slope = polynomial(excess, 1.44269502f, -0.721347392f, 0.48090905f, -0.360700339f, 0.287950367f,
                           -0.239020437f, 0.215516448f, -0.206756338f, 0.125707433f);
  float result = pick(x < kInfinity, fused(excess, slope, static_cast<float>(exponent)), x);
  return pick(x <= 0, pick(x == 0, -kInfinity, __builtin_nanf("")), result);
}

RL_INLINE float raise(float base, float exponent) {
  return binaryExponential(exponent * binaryLogarithm(base));
}

}  // namespace rl::shaderlib
