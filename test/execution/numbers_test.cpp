// Scalar operations on every pair of some awkward values.
#include <cfenv>
#include <cfloat>
#include <cmath>

#include "execution/operations.h"

namespace rl::test {
namespace {

// GLSL's % has the sign of the divisor. A divisor of zero acts as one.
Wide modulus(Wide a, Wide b) { return b == 0 ? 0 : (a % b + b) % b; }

template <class In, class Out = In>
void checkIntegers(Rig& rig, const std::string& type) {
  constexpr unsigned kShiftMask = 8 * sizeof(In) - 1;
  std::vector<Operation<In>> operations{{"a + b", IS(Wide{a} + b)},
                                        {"a - b", IS(Wide{a} - b)},
                                        {"a * b", IS(uint64_t(a) * uint64_t(b))},
                                        {"-a", IS(-Wide{a})},
                                        {"a / b", IS(b == 0 ? a : Wide{a} / b)},
                                        {"a % b", IS(modulus(a, b))},
                                        {"a / T(7)", IS(a / 7)},
                                        {"a % T(12)", IS(modulus(a, 12))},
                                        {"a << b", IS(uint64_t(a) << (b & kShiftMask))},
                                        {"a >> b", IS(a >> (b & kShiftMask))},
                                        {"min(a, b)", IS(std::min(a, b))},
                                        {"max(a, b)", IS(std::max(a, b))},
                                        {"clamp(a, T(2), T(50))", IS(std::clamp<In>(a, 2, 50))},
                                        AS_IN_CPP(~a),
                                        AS_IN_CPP(a & b),
                                        AS_IN_CPP(a | b),
                                        AS_IN_CPP(a ^ b),
                                        AS_IN_CPP(a == b),
                                        AS_IN_CPP(a != b),
                                        AS_IN_CPP(a < b),
                                        AS_IN_CPP(a <= b),
                                        AS_IN_CPP(a > b),
                                        AS_IN_CPP(a >= b)};
  if constexpr (std::is_signed_v<In>)
    operations.insert(operations.end(),
                      {{"abs(a)", IS(a < 0 ? -Wide{a} : a)}, {"sign(a)", IS((a > 0) - (a < 0))}});
  check(rig, type, type, awkwardIntegers<In>(), operations);
}

template <class In, class Out = In>
void checkFloats(Rig& rig, const std::string& type) {
  using std::ceil, std::floor, std::sqrt, std::trunc, std::isnan, std::isinf, std::fma, std::abs;
  check<In, Out>(rig, type, type, awkwardFloats<In>(),
                 {AS_IN_CPP(a + b),
                  AS_IN_CPP(a - b),
                  AS_IN_CPP(a * b),
                  {"a / b", IS(a / b), true},
                  AS_IN_CPP(-a),
                  AS_IN_CPP(a == b),
                  AS_IN_CPP(a != b),
                  AS_IN_CPP(a < b),
                  AS_IN_CPP(a <= b),
                  AS_IN_CPP(a > b),
                  AS_IN_CPP(!(a >= b)),
                  AS_IN_CPP(floor(a)),
                  AS_IN_CPP(ceil(a)),
                  AS_IN_CPP(trunc(a)),
                  {"sqrt(a)", IS(sqrt(a)), true},
                  AS_IN_CPP(abs(a)),
                  AS_IN_CPP(isnan(a)),
                  AS_IN_CPP(isinf(a)),
                  AS_IN_CPP(fma(a, b, a)),
                  {"roundEven(a)", IS(std::nearbyint(a))},
                  {"fract(a)", IS(a - floor(a))},
                  {"min(a, b)", IS(std::fmin(a, b))},
                  {"max(a, b)", IS(std::fmax(a, b))},
                  {"clamp(a, T(0), T(1))", IS(std::fmin(std::fmax(a, In{0}), In{1}))},
                  {"step(a, b)", IS(!(b < a))},
                  {"isnan(a) ? T(0) : sign(a)", IS((a > 0) - (a < 0))},
                  {"ldexp(a, int(b))", IS(std::ldexp(a, isnan(b) ? 0 : int(std::clamp<In>(b, -1e6, 1e6))))}});
}

template <class Integer>
Integer saturate(long double value) {
  using Limits = std::numeric_limits<Integer>;
  return std::isnan(value)
             ? 0
             : static_cast<Integer>(std::clamp<long double>(value, Limits::min(), Limits::max()));
}

template <class In, class Out = uint64_t>
void checkSaturation(Rig& rig, const std::string& type) {
  check<In, Out>(rig, type, "uint64_t", awkwardFloats<In>(),
                 {{"int(a)", IS(saturate<int32_t>(a))},
                  {"uint(a)", IS(saturate<uint32_t>(a))},
                  {"int64_t(a)", IS(saturate<int64_t>(a))},
                  {"a", IS(saturate<uint64_t>(a))},
                  {"uint16_t(a)", IS(saturate<uint16_t>(a))},
                  {"int8_t(a)", IS(saturate<int8_t>(a))}});
}

template <class In, class Out = double>
void checkWidening(Rig& rig, const std::string& type) {
  check<In, Out>(rig, type, "double", awkwardIntegers<In>(),
                 {AS_IN_CPP(a), AS_IN_CPP(float(a)), AS_IN_CPP(int8_t(a)), AS_IN_CPP(uint16_t(a)),
                  AS_IN_CPP(int(a)), AS_IN_CPP(uint64_t(a))});
}

// Rounds to the nearest half-precision number.
float toHalf(float value) {
  if (std::abs(value) >= 65520) return std::copysign(INFINITY, value);
  if (value == 0 || std::isnan(value)) return value;
  int step = std::max(std::ilogb(value), -14) - 10;
  return std::ldexp(std::nearbyint(std::ldexp(value, -step)), step);
}

uint32_t reversed(uint32_t value) {
  uint32_t result = 0;
  for (int bit = 0; bit < 32; ++bit) result |= (value >> bit & 1) << (31 - bit);
  return result;
}

using Numbers = Execution;
RL_ON_EACH_TARGET(Numbers);

TEST_P(Numbers, Integers) {
  checkIntegers<int32_t>(rig_, "int");
  checkIntegers<uint32_t>(rig_, "uint");
}

TEST_P(Numbers, NarrowIntegers) {
  checkIntegers<int8_t>(rig_, "int8_t");
  checkIntegers<uint8_t>(rig_, "uint8_t");
  checkIntegers<int16_t>(rig_, "int16_t");
  checkIntegers<uint16_t>(rig_, "uint16_t");
}

TEST_P(Numbers, WideIntegers) {
  checkIntegers<int64_t>(rig_, "int64_t");
  checkIntegers<uint64_t>(rig_, "uint64_t");
}

TEST_P(Numbers, Bits) {
  using In = uint32_t;
  using Out = uint32_t;
  auto values = awkwardIntegers<In>();
  check<In, Out>(
      rig_, "uint", "uint", values,
      {{"bitCount(a)", IS(std::popcount(a))},
       {"bitfieldReverse(a)", IS(reversed(a))},
       {"findLSB(a)", IS(a == 0 ? -1 : std::countr_zero(a))},
       {"findMSB(a)", IS(std::bit_width(a) - 1)},
       {"findMSB(int(a))", IS(std::bit_width(a >> 31 ? ~a : a) - 1)},
       {"bitfieldExtract(a, 0, int(b % 33))", IS(a % (uint64_t{1} << b % 33))},
       {"bitfieldExtract(int(a), int(b % 25), 8)", IS(int8_t(a >> b % 25))},
       {"bitfieldInsert(a, 0x1abu, int(b % 25), 8)", IS((a & ~(255u << b % 25)) | 0xabu << b % 25)},
       {"a << (b & 31) | a >> (32 - b & 31)", IS(std::rotl(a, b % 32))}});
}

TEST_P(Numbers, CarriesAndHighProducts) {
  expectEach(run(R"(void main() {
               uint a = hash(id), b = hash(a), high, low;
               emit(uaddCarry(a, b, high)); emit(high);
               emit(usubBorrow(a, b, high)); emit(high);
               umulExtended(a, b, high, low); emit(uvec2(high, low));
               int signedHigh, signedLow;
               imulExtended(int(a), int(b), signedHigh, signedLow); emit(signedHigh);
             })"),
             [](uint32_t id) {
               uint32_t a = hash(id), b = hash(a);
               return Words{a + b,
                            a + b < a,
                            a - b,
                            a < b,
                            uint32_t(uint64_t{a} * b >> 32),
                            a * b,
                            uint32_t(int64_t{int32_t(a)} * int32_t(b) >> 32)};
             });
}

TEST_P(Numbers, Floats) { checkFloats<float>(rig_, "float"); }
TEST_P(Numbers, Doubles) { checkFloats<double>(rig_, "double"); }

TEST_P(Numbers, Halves) {
  using In = float;
  using Out = float;
  check<In, Out>(rig_, "float", "float", awkwardFloats<In>(),
                 {{"float16_t(a)", IS(toHalf(a))},
                  {"float16_t(a) + float16_t(b)", IS(toHalf(toHalf(a) + toHalf(b)))},
                  {"float16_t(a) / float16_t(b)", IS(toHalf(toHalf(a) / toHalf(b)))},
                  {"float16_t(a) < float16_t(b)", IS(toHalf(a) < toHalf(b))},
                  {"max(float16_t(a), float16_t(b))", IS(std::fmax(toHalf(a), toHalf(b)))},
                  {"floor(float16_t(a))", IS(std::floor(toHalf(a)))},
                  {"fma(float16_t(a), 2.0hf, float16_t(b))", IS(toHalf(2 * toHalf(a) + toHalf(b)))},
                  {"int16_t(float16_t(a))", IS(saturate<int16_t>(toHalf(a)))},
                  {"unpackHalf2x16(packHalf2x16(vec2(a, b))).y", IS(toHalf(b))}});
}

TEST_P(Numbers, DoublesNarrow) {
  using In = double;
  using Out = double;
  check<In, Out>(rig_, "double", "double", awkwardFloats<In>(),
                 {AS_IN_CPP(float(a)),
                  {"float16_t(a)", IS(toHalf(float(a)))},
                  {"packDouble2x32(unpackDouble2x32(a))", IS(a)}});
}

TEST_P(Numbers, ConversionsToIntegersSaturate) {
  checkSaturation<float>(rig_, "float");
  checkSaturation<double>(rig_, "double");
}

TEST_P(Numbers, ConversionsFromIntegers) {
  checkWidening<int8_t>(rig_, "int8_t");
  checkWidening<int32_t>(rig_, "int");
  checkWidening<uint32_t>(rig_, "uint");
  checkWidening<int64_t>(rig_, "int64_t");
  checkWidening<uint64_t>(rig_, "uint64_t");
}

TEST_P(Numbers, PreciseProductsAreRoundedBeforeTheyAreAdded) {
  rig_.push(1 + 0x1p-12f);
  expectEach(run(R"(layout(push_constant) uniform Push { float x; };
                    void main() { precise float y = x * (x + float(id & 0x100000)) - 1; emit(y); })"),
             [](uint32_t) { return Words{bitsOf(0x1p-11f)}; });
}

TEST_P(Numbers, TheCallersRoundingModeHasNoEffectAndIsKept) {
  rig_.push(1.0f);
  std::fesetround(FE_UPWARD);
  std::vector<Words> emitted = run(R"(layout(push_constant) uniform Push { float one; };
                                      void main() { emit(one + 1e-20); })");
  int modeAfter = std::fegetround();
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(modeAfter, FE_UPWARD);
  expectEach(emitted, [](uint32_t) { return Words{bitsOf(1)}; });
}

TEST_P(Numbers, AnIdleLanesZeroDivisorIsHarmless) {
  expectEach(run("void main() { uint d = id % 4; if (d != 0) emit(1000 / d + 1000 % d); }"),
             [](uint32_t id) { return id % 4 != 0 ? Words{1000 / (id % 4) + 1000 % (id % 4)} : Words{}; });
}

}  // namespace
}  // namespace rl::test
