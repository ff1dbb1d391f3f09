// The rounding and denormal modes of SPV_KHR_float_controls.
#include <spirv/unified1/spirv.hpp11>

#include <cfenv>

#include "execution/operations.h"

namespace rl::test {
namespace {

using FloatControls = Execution;
RL_ON_EACH_TARGET(FloatControls);

std::string mode(spv::Capability capability, spv::ExecutionMode mode, unsigned width) {
  return "#extension GL_EXT_spirv_intrinsics : require\nspirv_execution_mode(capabilities = [" +
         std::to_string(unsigned(capability)) + "], " + std::to_string(unsigned(mode)) + ", " +
         std::to_string(width) + ");\n";
}

std::string towardsZero(unsigned width) {
  return mode(spv::Capability::RoundingModeRTZ, spv::ExecutionMode::RoundingModeRTZ, width);
}

// The processor's own answer. Volatile variables keep the operation between the two changes of mode.
template <class Out, class In>
Out truncated(In first, In second, Out (*operation)(In, In)) {
  volatile In a = first, b = second;
  std::fesetround(FE_TOWARDZERO);
  volatile Out result = operation(a, b);
  std::fesetround(FE_TONEAREST);
  return result;
}

#define TRUNCATED(...) IS(truncated<Out, In>(a, b, IS(__VA_ARGS__)))

double truncatedToHalf(double x) {
  if (!std::isfinite(x) || x == 0) return x;
  int lastPlace = std::max(std::ilogb(x), -14) - 10;
  return std::clamp(std::ldexp(std::trunc(std::ldexp(x, -lastPlace)), lastPlace), -65504.0, 65504.0);
}

template <class T>
std::vector<T> withTinyFloats() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values = awkwardFloats<T>();
  values.insert(values.end(), {Limits::denorm_min(), 3 * Limits::denorm_min(), Limits::min(),
                               Limits::min() * T{-1.25}, Limits::lowest(), T{-2} / 3, T{5e-6}});
  return values;
}

template <class In, class Out = In>
void checkArithmeticTowardsZero(Rig& rig, const std::string& type) {
  check<In, Out>(rig, type, type, withTinyFloats<In>(),
                 {{"a + b", TRUNCATED(a + b)},
                  {"a - b", TRUNCATED(a - b)},
                  {"a * b", TRUNCATED(a * b)},
                  {"ldexp(a, -1)", TRUNCATED(a * In{0.5})},
                  {"ldexp(a, 3)", TRUNCATED(a * 8)}},
                 towardsZero(8 * sizeof(In)));
}

TEST_P(FloatControls, ArithmeticRoundsTowardsZero) {
  checkArithmeticTowardsZero<float>(rig_, "float");
  checkArithmeticTowardsZero<double>(rig_, "double");
}

TEST_P(FloatControls, HalvesRoundTowardsZeroAndOtherWidthsToNearest) {
  using In = double;
  using Out = double;
  check<In, Out>(
      rig_, "double", "double", withTinyFloats<In>(),
      {{"float16_t(a)", IS(truncatedToHalf(a))},
       {"float16_t(a) + float16_t(b)", IS(truncatedToHalf(truncatedToHalf(a) + truncatedToHalf(b)))},
       {"float16_t(a) * float16_t(b)", IS(truncatedToHalf(truncatedToHalf(a) * truncatedToHalf(b)))},
       {"unpackHalf2x16(packHalf2x16(vec2(a))).y", IS(truncatedToHalf(float(a)))},
       AS_IN_CPP(a * b)},
      towardsZero(16));
}

template <class In, class Out = double>
void checkConversionsTowardsZero(Rig& rig, const std::string& type) {
  auto checkWidth = [&](unsigned width, const Operation<In, Out>& conversion) {
    check<In, Out>(rig, type, "double", awkwardIntegers<In>(), {conversion}, towardsZero(width));
  };
  checkWidth(16, {"float16_t(a)", IS(truncatedToHalf(double(a)))});
  checkWidth(32, {"float(a)", TRUNCATED(float(a))});
  checkWidth(64, {"double(a)", TRUNCATED(double(a))});
}

TEST_P(FloatControls, IntegersConvertTowardsZero) {
  checkConversionsTowardsZero<int32_t>(rig_, "int");
  checkConversionsTowardsZero<int64_t>(rig_, "int64_t");
  checkConversionsTowardsZero<uint64_t>(rig_, "uint64_t");
}

float flushed(float x) { return std::fpclassify(x) == FP_SUBNORMAL ? 0 : x; }

TEST_P(FloatControls, ArithmeticOfOneWidthIsFlushedAndMovesAreNot) {
  using In = float;
  using Out = float;
  check<In, Out>(rig_, "float", "float", withTinyFloats<In>(),
                 {{"a + b", IS(flushed(flushed(a) + flushed(b)))},
                  {"a * b", IS(flushed(flushed(a) * flushed(b)))},
                  {"abs(a)", IS(flushed(std::abs(a)))},
                  AS_IN_CPP(a < b ? a : b),
                  {"double(b) * 1e-300lf * 1e-10lf != 0", IS(flushed(b) * 1e-300 * 1e-10 != 0)}},
                 mode(spv::Capability::DenormFlushToZero, spv::ExecutionMode::DenormFlushToZero, 32));
}

TEST_P(FloatControls, DivisionsAndRootsKeepDenormalsWhenAsked) {
  using In = float;
  using Out = float;
  check<In, Out>(rig_, "float", "float", withTinyFloats<In>(),
                 {AS_IN_CPP(a / b), {"sqrt(a)", IS(std::sqrt(a))}},
                 mode(spv::Capability::DenormPreserve, spv::ExecutionMode::DenormPreserve, 32));
}

}  // namespace
}  // namespace rl::test
