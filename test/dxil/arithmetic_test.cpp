// Each operation on every triple of some awkward values, against C++.
#include <cmath>
#include <functional>

#include "dxil/fixture.h"

namespace raylathe::test {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kDenormal = 0x1p-140f;

template <class T>
struct Case {
  std::string instruction;  // starts with its type
  std::function<uint64_t(T a, T b, T c)> expected;
  double tolerance = 0;  // of a float, relative to it or to 1
};

// A case whose result is a C++ expression of a, b and c.
#define IS(...)                                                                   \
  []([[maybe_unused]] auto a, [[maybe_unused]] auto b, [[maybe_unused]] auto c) { \
    return bitsOf(__VA_ARGS__);                                                   \
  }

bool agrees(const std::string& instruction, uint64_t found, uint64_t expected, double tolerance) {
  if (found == expected || !instruction.starts_with("float")) return found == expected;
  float x = floatOf(found), y = floatOf(expected);
  return x == y || (std::isnan(x) && std::isnan(y)) ||
         (std::isfinite(y) && std::abs(x - y) <= tolerance * std::max(1.f, std::abs(y)));
}

// The module gets the operands as %a, %b and %c.
template <class T>
void check(auto run, const std::string& type, const std::vector<T>& values, Module module,
           const std::vector<Case<T>>& cases) {
  std::vector<T> operands;
  for (T a : values)
    for (T b : values)
      for (T c : {values[1], values[3], values.back()}) operands.insert(operands.end(), {a, b, c});
  std::string start =
      text("%all = call %R.", type, " @dx.rawBufferLoad(i32 139, %H %t0, i32 %id, i32 0, i8 7, i32 4)\n");
  for (int i = 0; i < 3; ++i) start += text("%", "abc"[i], " = extractvalue %R.", type, " %all, ", i, "\n");
  module.body = start + module.body + "\n";
  for (const Case<T>& one : cases) module.body += "emit " + one.instruction + "\n";
  module.slots = {{"t0", kStructured, 3 * sizeof(T)}};
  std::vector<Row> rows = run(module, operands);
  for (size_t index = 0; index < cases.size(); ++index) {
    const auto& [instruction, expected, tolerance] = cases[index];
    for (size_t thread = 0; thread < rows.size(); ++thread) {
      const T* in = &operands[3 * thread];
      uint64_t found = rows[thread][index], wanted = expected(in[0], in[1], in[2]);
      if (agrees(instruction, found, wanted, tolerance)) continue;
      ADD_FAILURE() << instruction << " of " << in[0] << ", " << in[1] << ", " << in[2] << " gives "
                    << std::hex << found << ", not " << wanted;
      break;
    }
  }
}

#define RUNNER                                                            \
  [&](const Module& module, const auto& operands) {                       \
    return run(module, operands.size() / 3, {{"t0", holding(operands)}}); \
  }

uint32_t field(uint32_t width, uint32_t offset, uint32_t x, bool isSigned) {
  width &= 31, offset &= 31;
  if (width == 0) return 0;
  uint32_t count = width + offset < 32 ? 32 - width : offset;
  if (width + offset < 32) x <<= 32 - width - offset;
  return isSigned ? uint32_t(int32_t(x) >> count) : x >> count;
}

uint32_t maskedDifferences(uint32_t reference, uint32_t source, uint64_t sum) {
  for (int shift = 0; shift < 32; shift += 8)
    if (uint8_t byte = reference >> shift) sum += std::abs(byte - uint8_t(source >> shift));
  return std::min<uint64_t>(sum, UINT32_MAX);
}

template <class Byte>
uint32_t dotOfBytes(uint32_t sum, uint32_t x, uint32_t y) {
  for (int shift = 0; shift < 32; shift += 8) sum += Byte(x >> shift) * Byte(y >> shift);
  return sum;
}

uint32_t packed(int low, int high, int32_t a, int32_t b, int32_t c) {
  auto byte = [&](int32_t x) { return uint32_t(uint8_t(std::clamp(x, low, high))); };
  return byte(a) | byte(b) << 8 | byte(c) << 16 | byte(-3) << 24;
}

int32_t signedQuotient(int32_t a, int32_t b) { return b == 0 ? -1 : int32_t(int64_t{a} / b); }
int32_t signedRemainder(int32_t a, int32_t b) { return b == 0 ? -1 : int32_t(int64_t{a} % b); }

TEST_P(Translation, Integers) {
  Module module{R"(
    %product = call %Two @dx.binaryWithTwoOuts(i32 41, i32 %a, i32 %b)
    %unsigned = call %Two @dx.binaryWithTwoOuts(i32 42, i32 %a, i32 %b)
    %division = call %Two @dx.binaryWithTwoOuts(i32 43, i32 %a, i32 %b)
    %sum = call %Carry @dx.binaryWithCarryOrBorrow(i32 44, i32 %a, i32 %b)
    %difference = call %Carry @dx.binaryWithCarryOrBorrow(i32 45, i32 %a, i32 %b)
    %bytes = call %Four @dx.unpack4x8(i32 219, i8 0, i32 %a)
    %signedBytes = call %Four @dx.unpack4x8(i32 219, i8 1, i32 %a)
    %short = trunc i32 %a to i16
    %count = trunc i32 %b to i16
    %bigger = add nsw i32 %a, 1
    %one = insertelement <2 x i32> undef, i32 %a, i32 0
    %pair = insertelement <2 x i32> %one, i32 %c, i32 1
    %swapped = shufflevector <2 x i32> %pair, <2 x i32> <i32 5, i32 6>, <3 x i32> <i32 1, i32 0, i32 3>)"};
  check<uint32_t>(
      RUNNER, "i32", {0, 1, 2, 7, 31, 32, 37, 200, 0x7fffffff, 0x80000000, 0xffffffff, 0x80ff1234}, module,
      {{"i32 udiv i32 %a, %b", IS(b ? a / b : ~0u)},
       {"i32 urem i32 %a, %b", IS(b ? a % b : ~0u)},
       {"i32 sdiv i32 %a, %b", IS(signedQuotient(a, b))},
       {"i32 srem i32 %a, %b", IS(signedRemainder(a, b))},
       {"i32 udiv i32 %a, 0", IS(~0u)},
       {"i32 shl nuw i32 %a, %b", IS(a << (b & 31))},
       {"i32 lshr exact i32 %a, %b", IS(a >> (b & 31))},
       {"i32 ashr i32 %a, %b", IS(int32_t(a) >> (b & 31))},
       {"i16 shl i16 %short, %count", IS(uint16_t(a << (b & 15)))},
       {"i1 icmp sgt i32 %bigger, %a", IS(a != INT32_MAX)},
       {"i32 add i32 %a, undef", IS(a)},
       {"i32 extractelement <3 x i32> %swapped, i32 %b", IS(b == 0   ? c
                                                            : b == 1 ? a
                                                            : b == 2 ? 6u
                                                                     : 0u)},
       {"i64 bitcast <2 x i32> %pair to i64", IS(uint64_t{c} << 32 | a)},
       {"i32 call i32 @dx.unary(i32 30, i32 %a)", IS(__builtin_bitreverse32(a))},
       {"i32 call i32 @dx.unaryBits(i32 31, i32 %a)", IS(std::popcount(a))},
       {"i32 call i32 @dx.unaryBits(i32 32, i32 %a)", IS(a ? std::countr_zero(a) : -1)},
       {"i32 call i32 @dx.unaryBits(i32 33, i32 %a)", IS(a ? std::countl_zero(a) : -1)},
       {"i32 call i32 @dx.unaryBits(i32 33, i16 %short)",
        IS(uint16_t(a) ? std::countl_zero(uint16_t(a)) : -1)},
       {"i32 call i32 @dx.unaryBits(i32 34, i32 %a)",
        IS(a + 1 < 2 ? -1 : std::max(std::countl_zero(a), std::countl_one(a)))},
       {"i32 call i32 @dx.binary(i32 37, i32 %a, i32 %b)", IS(std::max<int32_t>(a, b))},
       {"i32 call i32 @dx.binary(i32 38, i32 %a, i32 %b)", IS(std::min<int32_t>(a, b))},
       {"i32 call i32 @dx.binary(i32 39, i32 %a, i32 %b)", IS(std::max(a, b))},
       {"i32 call i32 @dx.binary(i32 40, i32 %a, i32 %b)", IS(std::min(a, b))},
       {"i32 extractvalue %Two %product, 0", IS(uint32_t(int64_t{int32_t(a)} * int32_t(b) >> 32))},
       {"i32 extractvalue %Two %product, 1", IS(a * b)},
       {"i32 extractvalue %Two %unsigned, 0", IS(uint64_t{a} * b >> 32)},
       {"i32 extractvalue %Two %division, 0", IS(b ? a / b : ~0u)},
       {"i32 extractvalue %Two %division, 1", IS(b ? a % b : ~0u)},
       {"i32 extractvalue %Carry %sum, 0", IS(a + b)},
       {"i1 extractvalue %Carry %sum, 1", IS((uint64_t{a} + b) >> 32)},
       {"i32 extractvalue %Carry %difference, 0", IS(a - b)},
       {"i1 extractvalue %Carry %difference, 1", IS(a < b)},
       {"i32 call i32 @dx.tertiary(i32 48, i32 %a, i32 %b, i32 %c)", IS(a * b + c)},
       {"i32 call i32 @dx.tertiary(i32 49, i32 %a, i32 %b, i32 %c)", IS(a * b + c)},
       {"i32 call i32 @dx.tertiary(i32 50, i32 %c, i32 %b, i32 %a)", IS(maskedDifferences(c, b, a))},
       {"i32 call i32 @dx.tertiary(i32 51, i32 %a, i32 %b, i32 %c)", IS(field(a, b, c, true))},
       {"i32 call i32 @dx.tertiary(i32 52, i32 %a, i32 %b, i32 %c)", IS(field(a, b, c, false))},
       {"i32 call i32 @dx.quaternary(i32 53, i32 %a, i32 %b, i32 %c, i32 -1)",
        IS(~((~c & ((1u << (a & 31)) - 1)) << (b & 31)))},
       {"i32 call i32 @dx.dot4AddPacked(i32 163, i32 %a, i32 %b, i32 %c)", IS(dotOfBytes<int8_t>(a, b, c))},
       {"i32 call i32 @dx.dot4AddPacked(i32 164, i32 %a, i32 %b, i32 %c)", IS(dotOfBytes<uint8_t>(a, b, c))},
       {"i32 extractvalue %Four %bytes, 2", IS(uint8_t(a >> 16))},
       {"i32 extractvalue %Four %signedBytes, 3", IS(int32_t(a) >> 24)},
       {"i32 call i32 @dx.pack4x8(i32 220, i8 0, i32 %a, i32 %b, i32 %c, i32 -3)",
        IS(packed(INT32_MIN, INT32_MAX, a, b, c))},
       {"i32 call i32 @dx.pack4x8(i32 220, i8 1, i32 %a, i32 %b, i32 %c, i32 -3)",
        IS(packed(0, 255, a, b, c))},
       {"i32 call i32 @dx.pack4x8(i32 220, i8 2, i32 %a, i32 %b, i32 %c, i32 -3)",
        IS(packed(-128, 127, a, b, c))},
       {"double call double @dx.makeDouble(i32 101, i32 %a, i32 %c)", IS(uint64_t{c} << 32 | a)},
       {"float call float @dx.legacyF16ToF32(i32 131, i32 %a)",
        IS(float(std::bit_cast<_Float16>(uint16_t(a))))},
       {"float uitofp i32 %a to float", IS(float(a))},
       {"half sitofp i16 %short to half", IS(_Float16(float(int16_t(a))))}});
}

TEST_P(Translation, LongIntegersAndDoubles) {
  Module module{R"(
    %x = sitofp i64 %a to double
    %y = call double @dx.bitcastI64toF64(i32 128, i64 %b)
    %halves = call %Two @dx.splitDouble(i32 102, double %y))"};
  check<uint64_t>(
      RUNNER, "i64", {0, 1, 65, 3, 1ull << 63, ~0ull, 0x3ff0'0200'0000'0001, 0x1'2345'6789}, module,
      {{"i64 udiv i64 %a, %b", IS(b ? a / b : ~0ull)},
       {"i64 shl i64 %a, %b", IS(a << (b & 63))},
       {"i32 call i32 @dx.unaryBits(i32 31, i64 %a)", IS(std::popcount(a))},
       {"i32 call i32 @dx.unaryBits(i32 32, i64 %a)", IS(a ? std::countr_zero(a) : -1)},
       {"i32 call i32 @dx.unaryBits(i32 33, i64 %a)", IS(a ? std::countl_zero(a) : -1)},
       {"i64 call i64 @dx.binary(i32 38, i64 %a, i64 %b)", IS(std::min<int64_t>(a, b))},
       {"i32 extractvalue %Two %halves, 1", IS(b >> 32)},
       {"double call double @dx.tertiary(i32 47, double %x, double %x, double 1.0)",
        IS(std::fma(double(int64_t(a)), double(int64_t(a)), 1.0))},
       {"i32 call i32 @dx.legacyDoubleToSInt32(i32 133, double %x)",
        IS(int32_t(std::clamp<int64_t>(a, INT32_MIN, INT32_MAX)))},
       {"i32 call i32 @dx.legacyDoubleToUInt32(i32 134, double %x)",
        IS(std::clamp<int64_t>(a, 0, UINT32_MAX))},
       {"float call float @dx.legacyDoubleToFloat(i32 132, double %x)", IS(float(double(int64_t(a))))}});
}

// The largest half that is no larger in size.
uint32_t halfTowardsZero(float x) {
  uint32_t bits = 0;
  while (bits < 0x7c00 && std::bit_cast<_Float16>(uint16_t(bits + 1)) <= std::abs(x)) ++bits;
  return bits | std::signbit(x) << 15;
}

template <class Integer>
Integer saturated(float x) {
  using Limits = std::numeric_limits<Integer>;
  return std::isnan(x) ? 0 : Integer(std::clamp<double>(x, Limits::min(), Limits::max()));
}

float belowOne(float x) { return x == 1 ? std::nextafter(1.f, 0.f) : x; }

TEST_P(Translation, FloatsKeepTheirSpecialValuesThoughMarkedFast) {
  check<float>(RUNNER, "float",
               {0, 1, -2.5f, 0.3f, -1e-10f, 1.0007f, kDenormal, 5e9f, kNan, -kInfinity, 3.5f},
               {"%ordered = fcmp fast ord float %a, %a\n%number = select i1 %ordered, float %a, float 0.0"},
               {{"i1 fcmp fast une float %a, %a", IS(std::isnan(a))},
                {"i1 fcmp fast olt float %a, %b", IS(a < b)},
                {"i1 fcmp fast oeq float %a, 0xFFF0000000000000", IS(a == -kInfinity)},
                {"float fmul fast float %a, 0.0", IS(a * 0)},
                {"float fsub fast float %a, %a", IS(std::isfinite(a) ? 0 : kNan)},
                {"float fdiv fast float %a, %b", IS(a / b)},
                {"i32 fptosi float %a to i32", IS(saturated<int32_t>(a))},
                {"i32 fptoui float %a to i32", IS(saturated<uint32_t>(a))},
                {"i16 fptosi float %a to i16", IS(saturated<int16_t>(a))},
                {"float call float @dx.unary(i32 6, float %a)", IS(std::abs(a))},
                {"float call float @dx.unary(i32 7, float %a)", IS(a > 0 ? std::min(a, 1.f) : 0.f)},
                {"i1 call i1 @dx.isSpecialFloat(i32 8, float %a)", IS(std::isnan(a))},
                {"i1 call i1 @dx.isSpecialFloat(i32 9, float %a)", IS(std::isinf(a))},
                {"i1 call i1 @dx.isSpecialFloat(i32 10, float %a)", IS(std::isfinite(a))},
                {"i1 call i1 @dx.isSpecialFloat(i32 11, float %a)", IS(std::isnormal(a))},
                {"float call float @dx.unary(i32 22, float %a)", IS(belowOne(a - std::floor(a)))},
                {"float call float @dx.unary(i32 24, float %a)", IS(std::sqrt(a))},
                {"float call float @dx.unary(i32 25, float %a)", IS(1 / std::sqrt(a))},
                {"float call float @dx.unary(i32 26, float %a)", IS(std::nearbyint(a))},
                {"float call float @dx.unary(i32 27, float %a)", IS(std::floor(a))},
                {"float call float @dx.unary(i32 28, float %a)", IS(std::ceil(a))},
                {"float call float @dx.unary(i32 29, float %a)", IS(std::trunc(a))},
                {"float call float @dx.binary(i32 35, float %a, float %b)", IS(std::fmax(a, b))},
                {"float call float @dx.binary(i32 36, float %a, float %b)", IS(std::fmin(a, b))},
                {"i32 call i32 @dx.legacyF32ToF16(i32 130, float %number)",
                 IS(std::isnan(a) ? 0 : halfTowardsZero(a))}});
}

float product(float x, float y) { return float(double(x) * y); }
float rounded(float x) { return _Float16(x); }

TEST_P(Translation, Formulas) {
  constexpr double kNear = 2e-5;
  Module module{R"(
    %fast = fmul fast float %a, %b
    %precise = fmul float %b, %c
    %h = fptrunc float %a to half
    %g = fptrunc float %b to half
    %root = call half @dx.unary(i32 21, half %h))"};
  module.globals = "!0 = !{i32 1}";
  check<float>(
      RUNNER, "float", {0.1f, 0.7f, -0.9f, 0.3333f, 0.55f, -0.2101f}, module,
      {{"float call float @dx.unary(i32 12, float %a)", IS(std::cos(a)), kNear},
       {"float call float @dx.unary(i32 13, float %a)", IS(std::sin(a)), kNear},
       {"float call float @dx.unary(i32 14, float %a)", IS(std::tan(a)), kNear},
       {"float call float @dx.unary(i32 15, float %a)", IS(std::acos(a)), kNear},
       {"float call float @dx.unary(i32 16, float %a)", IS(std::asin(a)), kNear},
       {"float call float @dx.unary(i32 17, float %a)", IS(std::atan(a)), kNear},
       {"float call float @dx.unary(i32 18, float %a)", IS(std::cosh(a)), kNear},
       {"float call float @dx.unary(i32 19, float %a)", IS(std::sinh(a)), kNear},
       {"float call float @dx.unary(i32 20, float %a)", IS(std::tanh(a)), kNear},
       {"float call float @dx.unary(i32 21, float %a)", IS(std::exp2(a)), kNear},
       {"float call float @dx.unary(i32 23, float %a)", IS(std::log2(a)), kNear},
       {"float fpext half %root to float", IS(std::exp2(a)), 2e-3},
       {"float frem fast float %a, 0.25", IS(std::fmod(a, 0.25f)), kNear},
       {"float fadd fast float %fast, %c", IS(std::fma(a, b, c))},
       {"float fadd float %precise, %a", IS(product(b, c) + a)},
       {"float call float @dx.tertiary(i32 46, float %a, float %a, float %c)", IS(std::fma(a, a, c))},
       {"float call float @dx.tertiary(i32 46, float %b, float %b, float %c), !dx.precise !0",
        IS(product(b, b) + c)},
       {"float call float @dx.dot2(i32 54, float %a, float 2.0, float %c, float %b)", IS(a * c + 2 * b),
        kNear},
       {"float call float @dx.dot3(i32 55, float %a, float %b, float %c, float 2.0, float 3.0, float 4.0)",
        IS(2 * a + 3 * b + 4 * c), kNear},
       {"float call float @dx.dot4(i32 56, float %a, float %b, float %c, float 1.0, float 2.0, float 3.0, "
        "float 4.0, float %a)",
        IS(3 * a + 3 * b + 4 * c), kNear},
       {"float call float @dx.dot2AddHalf(i32 162, float %c, half %h, half %g, half 3.0, half %h)",
        IS(c + 3 * rounded(a) + rounded(b) * rounded(a)), kNear},
       {"half fadd fast half %h, %g", IS(_Float16(rounded(a) + rounded(b)))}});
}

// At 2^24, a float drops a one and keeps a two.
TEST_P(Translation, ProductsOfHalvesAreSummedBeforeTheyAccumulate) {
  std::vector<Row> rows = run({R"(
    %x = uitofp i32 %id to half
    emit float call float @dx.dot2AddHalf(i32 162, float 16777216.0, half %x, half %x, half 1.0, half 1.0))"},
                              8);
  for (int id = 0; id < 8; ++id) EXPECT_EQ(rows[id], row(0x1p24f + 2 * id));
}

// Squaring is exact for these, and the logarithm is not.
TEST_P(Translation, WholePowersAreProducts) {
  check<float>(RUNNER, "float", {0, -0.f, 3, 1.75f, -2, 11, kInfinity, kNan}, {R"(
    %log = call float @dx.unary(i32 23, float %a)
    %fifth = fmul fast float %log, 5.0
    %square = fmul fast float 2.0, %log
    %root = fmul fast float %log, 0.5)"},
               {{"float call float @dx.unary(i32 21, float %fifth)", IS(a < 0 ? kNan : a * a * a * a * a)},
                {"float call float @dx.unary(i32 21, float %square)", IS(a < 0 ? kNan : a * a)},
                {"float call float @dx.unary(i32 21, float %root)", IS(std::sqrt(a)), 2e-5}});
}

TEST_P(Translation, DenormalsAreFlushedOnlyOnRequest) {
  for (bool flushes : {false, true}) {
    auto flush = [=](float x) { return flushes && !std::isnormal(x) ? 0 : x; };
    check<float>(RUNNER, "float", {kDenormal, 0x1p-100f, 0x1p30f, 0x1p-30f},
                 {.body = "",
                  .attributes = flushes ? R"("fp32-denorm-mode"="ftz")" : R"("fp32-denorm-mode"="preserve")"},
                 {{"float fmul float %a, %b",
                   [&](float a, float b, float) { return bitsOf(flush(flush(a) * flush(b))); }},
                  {"float call float @dx.unary(i32 24, float %a)",
                   [&](float a, float, float) { return bitsOf(std::sqrt(flush(a))); }},
                  {"i1 fcmp oeq float %a, 0.0", [&](float a, float, float) { return flush(a) == 0; }},
                  {"i32 bitcast float %a to i32", IS(a)}});
  }
}

}  // namespace
}  // namespace raylathe::test
