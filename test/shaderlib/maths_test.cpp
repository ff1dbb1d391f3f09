// Bounds come from Vulkan's "Precision of GLSL.std.450 Instructions", or are tighter.
#include "shaderlib/maths.h"

#include <gtest/gtest.h>

#include <bit>
#include <cfloat>
#include <climits>
#include <cmath>
#include <functional>
#include <numbers>
#include <random>

namespace {

constexpr float kInfinity = INFINITY;
constexpr float kPi = std::numbers::pi_v<float>;

double ulp(double value) { return std::ldexp(1.0, std::max(std::ilogb(value), -126) - 23); }

// Both ends, numbers spread evenly between them, and numbers spread evenly over the floats between them.
std::vector<float> inputs(float low, float high) {
  std::mt19937 random(1);
  std::vector<float> values{low, high};
  for (int i = 0; i < 100'000; ++i) {
    values.push_back(static_cast<float>(std::uniform_real_distribution<double>(low, high)(random)));
    auto any = std::bit_cast<float>(static_cast<uint32_t>(random()));
    if (any >= low && any <= high) values.push_back(any);
  }
  return values;
}

using Bound = std::function<double(double x, double exact)>;

Bound ulps(double count) {
  return [=](double, double exact) { return count * ulp(exact); };
}

Bound absolute(double error) {
  return [=](double, double) { return error; };
}

testing::AssertionResult follows(float (*function)(float), double (*reference)(double), float low, float high,
                                 const Bound& bound) {
  for (float x : inputs(low, high)) {
    double exact = reference(x), got = function(x);
    if (!(std::abs(got - exact) <= bound(x, exact)))
      return testing::AssertionFailure() << "at " << x << ": " << got << " is not " << exact << ", by "
                                         << (got - exact) / ulp(exact) << " ulp";
  }
  return testing::AssertionSuccess();
}

TEST(Maths, SineAndCosineStayAccurateFarFromZero) {
  for (float reach : {kPi, 1e3f, 1e6f, 1e8f}) {
    EXPECT_TRUE(follows(rl_sin, std::sin, -reach, reach, absolute(5e-7)));
    EXPECT_TRUE(follows(rl_cos, std::cos, -reach, reach, absolute(5e-7)));
  }
  EXPECT_TRUE(follows(rl_sin, std::sin, 1e-30f, kPi, ulps(4)));
  EXPECT_TRUE(follows(rl_tan, std::tan, 1e-30f, kPi, ulps(8)));
}

TEST(Maths, SineAndCosineNeverLeaveTheirRange) {
  for (float x : inputs(-FLT_MAX, FLT_MAX)) {
    ASSERT_LE(std::abs(rl_sin(x)), 1) << x;
    ASSERT_LE(std::abs(rl_cos(x)), 1) << x;
  }
  for (float x : inputs(0, 1e-3f)) ASSERT_LE(rl_cos(x), 1) << x;
}

TEST(Maths, InverseTrigonometry) {
  EXPECT_TRUE(follows(rl_asin, std::asin, -1, 1, ulps(4)));
  EXPECT_TRUE(follows(rl_acos, std::acos, -1, 1, ulps(4)));
  EXPECT_TRUE(follows(rl_atan, std::atan, -4, 4, ulps(4)));
  EXPECT_TRUE(follows(rl_atan, std::atan, -FLT_MAX, FLT_MAX, ulps(4)));
  std::vector<float> values = inputs(-10, 10);
  for (size_t i = 1; i < values.size(); ++i) {
    double exact = std::atan2(double{values[i]}, double{values[i - 1]});
    ASSERT_NEAR(rl_atan2(values[i], values[i - 1]), exact, 5 * ulp(exact));
  }
}

TEST(Maths, Exponentials) {
  EXPECT_TRUE(follows(rl_exp2, std::exp2, -150, 127.99f, ulps(3)));
  EXPECT_TRUE(follows(rl_exp, std::exp, -103, 88.7f,
                      [](double x, double exact) { return (3 + 2 * std::abs(x)) * ulp(exact); }));
}

TEST(Maths, Logarithms) {
  for (float high : {4.0f, FLT_MAX}) {
    EXPECT_TRUE(follows(rl_log2, std::log2, FLT_TRUE_MIN, high, ulps(3)));
    EXPECT_TRUE(follows(rl_log, std::log, FLT_TRUE_MIN, high, ulps(3)));
  }
}

TEST(Maths, PowersAreAsGoodAsTheirDefinition) {
  std::mt19937 random(2);
  for (float x : inputs(1e-3f, 100)) {
    float y = std::uniform_real_distribution<float>(-10, 10)(random);
    double exact = std::pow(double{x}, double{y});
    ASSERT_NEAR(rl_pow(x, y), exact, (3 + 4 * std::abs(y * std::log2(x))) * ulp(exact)) << x << " to " << y;
  }
}

TEST(Maths, HyperbolicFunctions) {
  Bound likeExp = [](double x, double exact) { return (6 + 2 * std::abs(x)) * ulp(exact); };
  for (float reach : {2.0f, 89.0f}) {
    EXPECT_TRUE(follows(rl_sinh, std::sinh, -reach, reach, likeExp));
    EXPECT_TRUE(follows(rl_cosh, std::cosh, -reach, reach, likeExp));
  }
  for (float reach : {3.0f, FLT_MAX}) {
    EXPECT_TRUE(follows(rl_tanh, std::tanh, -reach, reach, ulps(6)));
    EXPECT_TRUE(follows(rl_asinh, std::asinh, -reach, reach, ulps(6)));
    EXPECT_TRUE(follows(rl_acosh, std::acosh, 1, reach, ulps(6)));
  }
  EXPECT_TRUE(follows(rl_atanh, std::atanh, -0.9999999f, 0.9999999f, ulps(6)));
}

TEST(Maths, PlainCasesAreExact) {
  EXPECT_EQ(rl_sin(0), 0);
  EXPECT_EQ(rl_cos(0), 1);
  EXPECT_EQ(rl_sin(kPi / 2), 1);
  EXPECT_EQ(rl_cos(kPi), -1);
  EXPECT_EQ(rl_acos(1), 0);
  EXPECT_EQ(rl_acos(-1), kPi);
  EXPECT_EQ(rl_exp(0), 1);
  EXPECT_EQ(rl_cosh(0), 1);
  EXPECT_EQ(rl_pow(0, 5), 0);
  EXPECT_EQ(rl_pow(1, 1e9f), 1);
  EXPECT_EQ(rl_pow(7, 0), 1);
  for (int n = -149; n < 128; ++n) {
    EXPECT_EQ(rl_exp2(n), std::ldexp(1.0f, n));
    EXPECT_EQ(rl_log2(std::ldexp(1.0f, n)), n);
  }
}

TEST(Maths, SpecialValuesAgreeWithTheCLibrary) {
  const std::pair<float (*)(float), float (*)(float)> functions[] = {
      {rl_sin, sinf},   {rl_cos, cosf},     {rl_tan, tanf},     {rl_asin, asinf},
      {rl_acos, acosf}, {rl_atan, atanf},   {rl_sinh, sinhf},   {rl_cosh, coshf},
      {rl_tanh, tanhf}, {rl_asinh, asinhf}, {rl_acosh, acoshf}, {rl_atanh, atanhf},
      {rl_exp, expf},   {rl_exp2, exp2f},   {rl_log, logf},     {rl_log2, log2f}};
  for (size_t i = 0; i < std::size(functions); ++i) {
    for (float x : {0.0f, -0.0f, 1.0f, -1.0f, -2.0f, 200.0f, -200.0f, kInfinity, -kInfinity, NAN}) {
      float got = functions[i].first(x), exact = functions[i].second(x);
      EXPECT_TRUE(got == exact || std::abs(got - exact) < 1e-5f || (std::isnan(got) && std::isnan(exact)))
          << "function " << i << " of " << x << " is " << got;
    }
  }
  const float corners[] = {0.0f, -0.0f, 1, -1, kInfinity, -kInfinity};
  for (float y : corners)
    for (float x : corners) EXPECT_NEAR(rl_atan2(y, x), std::atan2(y, x), 1e-6) << y << ", " << x;
  EXPECT_TRUE(std::isnan(rl_atan2(NAN, 1)) && std::isnan(rl_atan2(1, NAN)));
}

template <class Float, class Bits>
void checkScaling(Float (*scale)(Float, int32_t), Float (*split)(Float, int32_t*)) {
  using Limits = std::numeric_limits<Float>;
  std::mt19937_64 random(3);
  std::vector<Float> values{
      0, -Float{0}, Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity()};
  while (values.size() < 50'000) {
    auto bits = static_cast<Bits>(random());
    auto value = std::bit_cast<Float>(values.size() % 8 == 0 ? bits >> 12 : bits);
    if (!std::isnan(value)) values.push_back(value);
  }
  std::uniform_int_distribution<int> exponents(-3 * Limits::max_exponent, 3 * Limits::max_exponent);
  for (Float x : values) {
    for (int n : {exponents(random), 0, INT_MIN, INT_MAX})
      ASSERT_EQ(std::bit_cast<Bits>(scale(x, n)), std::bit_cast<Bits>(std::ldexp(x, n))) << x << ", " << n;
    int got = 0, exact = 0;
    ASSERT_EQ(std::bit_cast<Bits>(split(x, &got)), std::bit_cast<Bits>(std::frexp(x, &exact))) << x;
    ASSERT_EQ(got, std::isinf(x) ? 0 : exact) << x;
  }
}

TEST(Maths, ScalingIsExact) {
  checkScaling<float, uint32_t>(rl_ldexp, rl_frexp);
  checkScaling<double, uint64_t>(rl_ldexp_f64, rl_frexp_f64);
}

}  // namespace
