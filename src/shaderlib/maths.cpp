// The polynomials here and in the headers are minimax fits, but where a comment says otherwise.
#include "shaderlib/maths.h"

#include "shaderlib/exponential.h"

using namespace rl::shaderlib;

namespace {

constexpr float kPi = 3.14159265358979f;
constexpr float kLog2E = 1.44269504088896f;
constexpr float kLn2 = 0.693147180559945f;

// sin(x + phase * pi). The angle is kept as a sum of two floats, which is accurate beyond 1e9: shaders make
// noise from the sines of large numbers.
RL_INLINE float sine(float x, float phase) {
  constexpr double kInversePi = 0.31830988618379067154;
  constexpr auto kHigh = static_cast<float>(kInversePi);
  constexpr auto kLow = static_cast<float>(kInversePi - kHigh);
  float halfTurns = x * kHigh;
  float error = fused(x, kLow, fused(x, kHigh, -halfTurns));
  halfTurns = fused(__builtin_rintf(halfTurns * 0.5f), -2, halfTurns);

  float rounded = (halfTurns + error + phase) + kRounder;
  float rest = clampKeepingNan((halfTurns - (rounded - kRounder - phase)) + error, -0.5f, 0.5f);
  float value = rest * polynomial(rest * rest, kPi, -5.16772032f, 2.55025911f, -0.599367023f, 0.0796946436f);
  return floatOf(bitsOf(atMost(1.0f, atLeast(-1.0f, value))) ^ bitsOf(rounded) << 31);
}

// Of |x| up to a half; of sqrt((1 - |x|) / 2) beyond.
RL_INLINE float reducedArcsine(float x) {
  float size = magnitude(x);
  float square = pick(size > 0.5f, fused(size, -0.5f, 0.5f), x * x);
  float root = pick(size > 0.5f, __builtin_sqrtf(square), size);
  return fused(root * square,
               polynomial(square, 0.166667536f, 0.0749525279f, 0.0454759113f, 0.0241528153f, 0.0422105119f),
               root);
}

// Of two sizes.
RL_INLINE float firstQuadrantAngle(float y, float x) {
  bool steep = y > x;
  float ratio = pick(steep, x, y) / pick(steep, y, x);
  ratio = pick(x == y, pick(x == 0, 0.0f, 1.0f), ratio);
  float square = ratio * ratio;
  float angle = fused(ratio * square,
                      polynomial(square, -0.333323926f, 0.199742272f, -0.14041394f, 0.0996863693f,
                                 -0.0602052696f, 0.0247354787f, -0.00482290797f),
                      ratio);
  return pick(steep, kPi / 2 - angle, angle);
}

RL_INLINE float halfExponential(float x) { return binaryExponential(fused(x, kLog2E, -1)); }

// The second term restores what rounding 1 + x lost.
RL_INLINE float logOfOnePlus(float x) {
  float sum = 1 + x;
  return fused(binaryLogarithm(sum), kLn2, pick(sum < 0x1p24f, (x - (sum - 1)) / sum, 0.0f));
}

// Beyond this, x * x + 1 is x * x, and both inverse functions are log(x) + log(2).
constexpr float kLargeHyperbolic = 0x1p12f;

RL_INLINE float inverseHyperbolic(float x, float excessIfSmall) {
  bool large = x > kLargeHyperbolic;
  return logOfOnePlus(pick(large, x - 1, excessIfSmall)) + pick(large, kLn2, 0.0f);
}

template <class Float, class Bits, int kFractionBits>
struct BinaryFormat {
  static constexpr int32_t kBias = (1 << (sizeof(Bits) * 8 - kFractionBits - 2)) - 1;
  static constexpr Bits kExponentMask = Bits{2 * kBias + 1} << kFractionBits;

  RL_INLINE static Float power(int32_t exponent) {
    return __builtin_bit_cast(Float, static_cast<Bits>(exponent + kBias) << kFractionBits);
  }

  RL_INLINE static Float split(Float x, int32_t& exponent) {
    bool denormal = (__builtin_bit_cast(Bits, x) & kExponentMask) == 0;
    auto bits = __builtin_bit_cast(Bits, pick(denormal, x * power(kFractionBits), x));
    auto field = static_cast<int32_t>((bits & kExponentMask) >> kFractionBits);
    bool special = static_cast<uint32_t>(field - 1) >= 2 * kBias;
    exponent = pick(special, 0, field - (kBias - 1) - pick(denormal, kFractionBits, 0));
    return pick(special, x,
                __builtin_bit_cast(Float, (bits & ~kExponentMask) | Bits{kBias - 1} << kFractionBits));
  }

  // Only the last multiplication rounds.
  RL_INLINE static Float scale(Float x, int32_t exponent) {
    int32_t own = 0;
    Float fraction = split(x, own);
    int32_t total = clampTo(own + clampTo(exponent, -4 * kBias, 4 * kBias), -kBias * 3 / 2, kBias * 3 / 2);
    return fraction * power(total >> 1) * power(total - (total >> 1));
  }
};

using Single = BinaryFormat<float, uint32_t, 23>;
using Double = BinaryFormat<double, uint64_t, 52>;

}  // namespace

float rl_sin(float x) { return sine(x, 0); }
float rl_cos(float x) { return sine(x, 0.5f); }
float rl_tan(float x) { return sine(x, 0) / sine(x, 0.5f); }

float rl_asin(float x) {
  float angle = reducedArcsine(x);
  return __builtin_copysignf(pick(magnitude(x) > 0.5f, fused(angle, -2, kPi / 2), angle), x);
}

float rl_acos(float x) {
  float angle = __builtin_copysignf(reducedArcsine(x), x);
  return pick(magnitude(x) > 0.5f, fused(angle, 2, pick(x < 0, kPi, 0.0f)), kPi / 2 - angle);
}

float rl_atan(float x) { return __builtin_copysignf(firstQuadrantAngle(magnitude(x), 1), x); }

float rl_atan2(float y, float x) {
  float angle = firstQuadrantAngle(magnitude(y), magnitude(x));
  return __builtin_copysignf(pick(bitsOf(x) >= kSignBit, kPi - angle, angle), y);
}

float rl_sinh(float x) {
  float half = halfExponential(magnitude(x));
  float taylor = x * polynomial(x * x, 1, 1.0f / 6, 1.0f / 120, 1.0f / 5040);
  return pick(magnitude(x) < 0.5f, taylor, __builtin_copysignf(half - 0.25f / half, x));
}

float rl_cosh(float x) {
  float half = halfExponential(magnitude(x));
  return half + 0.25f / half;
}

float rl_tanh(float x) {
  float small = x * polynomial(x * x, 1, -0.333331496f, 0.133260116f, -0.0530544706f, 0.0172599517f);
  float large = 1 - 2 / (binaryExponential(magnitude(x) * (2 * kLog2E)) + 1);
  return pick(magnitude(x) < 0.5f, small, __builtin_copysignf(large, x));
}

float rl_asinh(float x) {
  float size = magnitude(x);
  return __builtin_copysignf(inverseHyperbolic(size, size + x * x / (1 + __builtin_sqrtf(fused(x, x, 1)))),
                             x);
}

float rl_acosh(float x) {
  float excess = x - 1;
  return inverseHyperbolic(x, excess + __builtin_sqrtf(excess * (magnitude(x) + 1)));
}

float rl_atanh(float x) {
  float size = magnitude(x);
  return __builtin_copysignf(0.5f * logOfOnePlus(2 * size / (1 - size)), x);
}

float rl_exp(float x) { return binaryExponential(x * kLog2E); }
float rl_exp2(float x) { return binaryExponential(x); }
float rl_log(float x) { return binaryLogarithm(x) * kLn2; }
float rl_log2(float x) { return binaryLogarithm(x); }
float rl_pow(float x, float y) { return raise(x, y); }

float rl_ldexp(float x, int32_t exponent) { return Single::scale(x, exponent); }
double rl_ldexp_f64(double x, int32_t exponent) { return Double::scale(x, exponent); }
float rl_frexp(float x, int32_t* exponent) { return Single::split(x, *exponent); }
double rl_frexp_f64(double x, int32_t* exponent) { return Double::split(x, *exponent); }
