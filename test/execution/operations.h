// Holds scalar operations of GLSL against C++, on awkward values.
#pragma once

#include <cmath>

#include "execution/execution.h"

namespace rl::test {

template <class In, class Out = In>
struct Operation {
  std::string glsl;  // of a and b
  Out (*expected)(In a, In b);
  bool gpuApproximates = false;  // in single precision
};

template <class T>
bool same(T got, T expected) {
  if constexpr (std::is_floating_point_v<T>)
    if (std::isnan(expected)) return std::isnan(got);
  return got == expected;
}

// Vulkan allows a division 2.5 units in the last place, and anything where numbers may be flushed to zero.
inline bool approximates(float got, float exact, float a, float b) {
  auto isSubnormal = [](float x) { return std::fpclassify(x) == FP_SUBNORMAL; };
  return std::ranges::any_of(std::array{exact, a, b, 1 / b}, isSubnormal) ||
         std::abs(got - exact) <= std::ldexp(2.5f, std::ilogb(std::isnormal(exact) ? exact : 0x1p-126f) - 23);
}

// Runs each operation on every pair of the values.
template <class In, class Out>
void check(Rig& rig, const std::string& in, const std::string& out, const std::vector<In>& values,
           const std::vector<Operation<In, Out>>& operations, const std::string& preamble = "") {
  auto count = static_cast<uint32_t>(values.size());
  std::string shader = preamble + R"(
    layout(local_size_x = COUNT, local_size_y = COUNT) in;
    layout(binding = 0) readonly buffer Values { IN values[]; };
    layout(binding = 1) writeonly buffer Results { OUT results[][COUNT * COUNT]; };
    #define T IN
    void main() {
      T a = values[gl_LocalInvocationID.x], b = values[gl_LocalInvocationID.y];)";
  for (size_t i = 0; i < operations.size(); ++i)
    shader +=
        "results[" + std::to_string(i) + "][gl_LocalInvocationIndex] = OUT(" + operations[i].glsl + ");\n";
  rig.bindInput(0, values);
  const Out* result = rig.bindOutput<Out>(1, operations.size() * count * count).data();
  rig.dispatch(
      substitute(substitute(substitute(shader + "}", "COUNT", std::to_string(count)), "IN", in), "OUT", out));
  for (const auto& [glsl, expected, gpuApproximates] : operations) {
    for (uint32_t i = 0; i < count * count; ++i) {
      In a = values[i % count], b = values[i / count];
      if (same(result[i], expected(a, b))) continue;
      if constexpr (std::is_same_v<In, float> && std::is_same_v<Out, float>)
        if (gpuApproximates && rig.device().discrete() && approximates(result[i], expected(a, b), a, b))
          continue;
      ADD_FAILURE() << out << '(' << glsl << ") with " << in << " a = " << +a << ", b = " << +b << " is "
                    << +result[i] << " and not " << +expected(a, b);
      break;
    }
    result += count * count;
  }
}

#define IS(...) [](In a [[maybe_unused]], In b [[maybe_unused]]) -> Out { return __VA_ARGS__; }
#define AS_IN_CPP(...) {#__VA_ARGS__, IS(__VA_ARGS__)}

using Wide = __int128;

template <class T>
std::vector<T> awkwardIntegers() {
  constexpr T kMax = std::numeric_limits<T>::max();
  std::vector<T> values;
  for (Wide value : std::initializer_list<Wide>{0,
                                                1,
                                                2,
                                                3,
                                                7,
                                                8,
                                                31,
                                                32,
                                                33,
                                                64,
                                                100,
                                                -1,
                                                -2,
                                                -7,
                                                kMax,
                                                kMax - 1,
                                                Wide{kMax} + 1,
                                                kMax / 2 + 1,
                                                0x123456789abcdef1,
                                                16777217})
    values.push_back(static_cast<T>(value));
  return values;
}

template <class T>
std::vector<T> awkwardFloats() {
  using Limits = std::numeric_limits<T>;
  return {0,
          -T{0},
          1,
          -1,
          0.5,
          -1.5,
          2.5,
          T{1} / 3,
          127.75,
          -128.5,
          300,
          65520,
          8388607.5,
          0x1p31,
          -0x1p31,
          3e9,
          5e9,
          -5e9,
          0x1p63,
          1e19,
          1e20,
          Limits::max(),
          Limits::infinity(),
          -Limits::infinity(),
          Limits::quiet_NaN()};
}

}  // namespace rl::test
