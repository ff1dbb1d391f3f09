// Integer and relational functions, conversions and shuffles, whose results are exact.
#include <bit>
#include <cmath>

#include "opencl/expressions.h"

namespace rl::test {
namespace {

using Wide = __int128;

template <class In, class Out>
struct Case {
  std::string text;
  std::function<Out(In x, In y, In z)> expected;
};

#define OF(expression) \
  [=]([[maybe_unused]] auto x, [[maybe_unused]] auto y, [[maybe_unused]] auto z) { return expression; }

// Tries all pairs of the values.
template <class In, class Out>
void check(KernelRig& rig, const char* in, const char* out, const std::vector<In>& values,
           const std::vector<Case<In, Out>>& cases) {
  std::vector<Operands<In>> operands;
  for (In x : values)
    for (In y : values) operands.push_back({x, y, values[operands.size() * 7 / 3 % values.size()]});
  Expressions expressions{in, out};
  for (const auto& each : cases) expressions.texts.push_back(each.text);
  std::span results = evaluate<Out>(rig, expressions, operands);
  for (size_t column = 0; column < cases.size(); ++column) {
    for (size_t row = 0; row < operands.size(); ++row) {
      auto [x, y, z] = operands[row];
      Out actual = results[row * cases.size() + column], expected = cases[column].expected(x, y, z);
      if (actual == expected) continue;
      ADD_FAILURE() << cases[column].text << " of " << in << " " << std::hexfloat << +x << ", " << +y << ", "
                    << +z << " is " << +actual << " and not " << +expected;
      break;
    }
  }
}

template <class T>
T saturate(auto value) {
  using Limits = std::numeric_limits<T>;
  return std::isnan(double(value)) ? 0
         : value <= Limits::min()  ? Limits::min()
         : value >= Limits::max()  ? Limits::max()
                                   : T(value);
}

template <class T>
std::vector<T> edgesOf() {
  using Limits = std::numeric_limits<T>;
  return {0,
          1,
          2,
          7,
          100,
          T(-1),
          T(-2),
          T(-77),
          Limits::min(),
          Limits::max(),
          T(Limits::max() - 1),
          T(Limits::max() / 2 + 2),
          T(0x123456789abcdef1),
          T(0x1000001),
          T(0x7fffff8000000001)};
}

// No product of two operands leaves Wide.
template <class T>
void checkIntegers(KernelRig& rig, const char* name) {
  using Bits = std::make_unsigned_t<T>;
  constexpr int kBits = 8 * sizeof(T);
  auto traps = [](Wide x, Wide y) { return y == 0 || x / y != T(x / y); };
  check<T, T>(rig, name, name, edgesOf<T>(),
              {{"x / y", OF(T(traps(x, y) ? x : x / y))},
               {"x % y", OF(T(traps(x, y) ? 0 : x % y))},
               {"x << y", OF(T(uint64_t(x) << (y & (std::max(kBits, 32) - 1))))},
               {"x + 1 > x", OF(T(kBits < 32 || x != std::numeric_limits<T>::max()))},
               {"abs(x)", OF(T(x < 0 ? -Wide(x) : x))},
               {"abs_diff(x, y)", OF(T(Wide(std::max(x, y)) - std::min(x, y)))},
               {"add_sat(x, y)", OF(saturate<T>(Wide(x) + y))},
               {"sub_sat(x, y)", OF(saturate<T>(Wide(x) - y))},
               {"hadd(x, y)", OF(T((Wide(x) + y) >> 1))},
               {"rhadd(x, y)", OF(T((Wide(x) + y + 1) >> 1))},
               {"mul_hi(x, y)", OF(T(Wide(x) * y >> kBits))},
               {"mad_hi(x, y, z)", OF(T((Wide(x) * y >> kBits) + z))},
               {"mad_sat(x, y, z)", OF(saturate<T>(Wide(x) * y + z))},
               {"clamp(x, min(y, z), max(y, z))", OF(std::clamp(x, std::min(y, z), std::max(y, z)))},
               {"clz(x)", OF(T(std::countl_zero(Bits(x))))},
               {"ctz(x)", OF(T(std::countr_zero(Bits(x))))},
               {"popcount(x)", OF(T(std::popcount(Bits(x))))},
               {"rotate(x, y)", OF(T(std::rotl(Bits(x), y & (kBits - 1))))},
               {"bitselect(x, y, z)", OF(T((x & ~z) | (y & z)))},
               {"select(x, y, z)", OF(z ? y : x)},
               {"convert_uchar_sat(x)", OF(T(saturate<uint8_t>(Wide(x))))},
               {"convert_int_sat(x)", OF(T(saturate<int32_t>(Wide(x))))}});
}

RL_KERNEL_SUITE(Exact);

TEST_P(Exact, IntegerFunctions) {
  checkIntegers<int8_t>(rig, "char");
  checkIntegers<uint16_t>(rig, "ushort");
  checkIntegers<int32_t>(rig, "int");
  checkIntegers<uint32_t>(rig, "uint");
  checkIntegers<int64_t>(rig, "long");
  using Product = unsigned __int128;
  check<uint64_t, uint64_t>(rig, "ulong", "ulong", edgesOf<uint64_t>(),
                            {{"mul_hi(x, y)", OF(uint64_t(Product(x) * y >> 64))},
                             {"mad_sat(x, y, z)", OF(saturate<uint64_t>(Product(x) * y + z))}});
}

TEST_P(Exact, VectorsAreRearranged) {
  auto lane = [](int index, auto... lanes) { return std::array{lanes...}[index & (sizeof...(lanes) - 1)]; };
  check<int, int64_t>(rig, "int", "long", edgesOf<int>(),
                      {{"shuffle((int4)(x, y, 5, 6), (uint2)(z, 0)).x", OF(lane(z, x, y, 5, 6))},
                       {"shuffle2((int2)(x, 1), (int2)(y, 2), (uint4)(z)).w", OF(lane(z, x, 1, y, 2))},
                       {"((int4)(x, y, 5, 6))[z & 3]", OF(lane(z, x, y, 5, 6))},
                       {"select((int2)x, (int2)y, (int2)z).y", OF(z < 0 ? y : x)},
                       {"any((int3)(x, y, z))", OF((x | y | z) < 0)},
                       {"all((int3)(x, y, z))", OF((x & y & z) < 0)},
                       {"as_uchar4(x).z", OF(x >> 16 & 255)},
                       {"as_short4((int2)(x, y)).w", OF(y >> 16)},
                       {"as_long((int2)(x, y))", OF(int64_t(y) << 32 | uint32_t(x))},
                       {"upsample(x, (uint)y)", OF(int64_t(x) << 32 | uint32_t(y))},
                       {"mad24(x >> 20, y >> 20, 3)", OF((x >> 20) * (y >> 20) + 3)},
                       {"((int16)(x) / (int16)(y | 2)).sf", OF(y == -1 && x == INT_MIN ? x : x / (y | 2))}});
}

template <class T>
void checkFloats(KernelRig& rig, const char* name) {
  std::vector<T> values{0,
                        0.5,
                        1.5,
                        2.5,
                        0.3,
                        127.5,
                        255.5,
                        0x1p31,
                        0x1p32,
                        0x1p63,
                        0x1p64,
                        1e30,
                        std::numeric_limits<T>::denorm_min(),
                        INFINITY,
                        NAN};
  for (T x : std::vector(values)) values.push_back(-x);
  using Real = long double;
  std::string pair = std::string("(") + name + "2)";
  check<T, int64_t>(
      rig, name, "long", values,
      {{"(int)x", OF(saturate<int32_t>(Real(x)))},
       {"(ulong)x", OF(saturate<uint64_t>(Real(x)))},
       {"convert_char_sat_rte(x)", OF(saturate<int8_t>(std::rint(x)))},
       {"convert_uchar_sat_rtp(x)", OF(saturate<uint8_t>(std::ceil(x)))},
       {"convert_int_sat_rtn(x)", OF(saturate<int32_t>(Real(std::floor(x))))},
       {"convert_uint2_sat_rte(" + pair + "x).y", OF(saturate<uint32_t>(Real(std::rint(x))))},
       {"convert_long_sat(x)", OF(saturate<int64_t>(Real(x)))},
       {"isless(x, y)", OF(x < y)},
       {"isnotequal(" + pair + "x, " + pair + "y).x", OF(-int(x != y))},
       {"islessgreater(x, y)", OF(std::islessgreater(x, y))},
       {"isunordered(x, y)", OF(std::isunordered(x, y))},
       {"isfinite(x) + 2 * isinf(x) + 4 * isnan(x)", OF(std::isfinite(x) ? 1
                                                        : std::isinf(x)  ? 2
                                                                         : 4)},
       {"isnormal(x)", OF(std::isnormal(x))},
       {"signbit(x)", OF(std::signbit(x))},
       {"sign(nextafter(x, y) - x)", OF(int(std::nextafter(x, y) > x) - int(std::nextafter(x, y) < x))}});
}

TEST_P(Exact, FloatsAreComparedAndConverted) {
  checkFloats<float>(rig, "float");
  checkFloats<double>(rig, "double");
}

// The neighbour of `exact` on the side of `limit`.
template <class T>
double towards(long double exact, long double limit) {
  T nearest = T(exact);
  bool isOnOtherSide = limit < exact ? nearest > exact : nearest < exact;
  return isOnOtherSide ? std::nextafter(nearest, T(limit)) : nearest;
}

template <class In, class Out>
void checkRounding(KernelRig& rig, const char* in, const std::string& out, const std::vector<In>& values) {
  check<In, double>(rig, in, "double", values,
                    {{"convert_" + out + "(x)", OF(Out(x))},
                     {"convert_" + out + "_rtz(x)", OF(towards<Out>(x, 0))},
                     {"convert_" + out + "_rtp(x)", OF(towards<Out>(x, INFINITY))},
                     {"convert_" + out + "_rtn(x)", OF(towards<Out>(x, -INFINITY))}});
}

TEST_P(Exact, ConversionsToFloatsRoundAsAsked) {
  checkRounding<int32_t, float>(rig, "int", "float", edgesOf<int32_t>());
  checkRounding<uint32_t, float>(rig, "uint", "float", edgesOf<uint32_t>());
  checkRounding<uint64_t, float>(rig, "ulong", "float", edgesOf<uint64_t>());
  checkRounding<int64_t, double>(rig, "long", "double", edgesOf<int64_t>());
  checkRounding<double, float>(rig, "double", "float",
                               {0.1, -0.1, 1, 1e-50, -1e-50, 1e50, -1e50, 1 + 0x1p-24});
}

}  // namespace
}  // namespace rl::test
