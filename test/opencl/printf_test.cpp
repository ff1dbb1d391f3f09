#include "opencl/kernel_rig.h"

namespace rl::test {
namespace {

const char* const kSource = R"(
constant char kNames[2][6] = {"zero", "one"};

kernel void formats(int i, float f) {
  printf("%d|%5u|%-4x|%#o|%+ld|%hhd|%hu|%c|%%\n", -i, i, 255, 8, (long)i << 40, 200, -1, 'A' + i);
  printf("%f|%.2e|%g|%a|%08.3f|%F\n", f, f, 1e-7, 0.5f, -f, INFINITY);
  printf("%v4hlf|%#v2hhx|%v3ld\n", (float4)(1, 2, 3, f), (uchar2)(0xfa, 1), (long3)(-1, 0, i));
  printf(i > 0 ? "%s|%6s|%.2s|%s|%s.\n" : "", "text", i > 5 ? "big" : "small", "abc", kNames[i & 1], "");
  printf("%y|%99999d|%d|%d|%", i);
}

kernel void order(global int* results) {
  int i = get_global_linear_id();
  for (int k = 0; k < i % 3; ++k) results[i] = printf("%d.%d\n", i, k);
}

kernel void flood(global int* failures) {
  ulong16 v = 0;
  if (printf("", v, v, v, v) < 0) atomic_inc(failures);
}
)";

RL_KERNEL_SUITE(Printf);

TEST_P(Printf, FormatsScalarsVectorsAndStrings) {
  EXPECT_EQ(rig.run(programOf(kSource), "formats", items(1), 3, 1.25f),
            "-3|    3|ff  |010|+3298534883328|-56|65535|D|%\n"
            "1.250000|1.25e+00|1e-07|0x1p-1|-001.250|INF\n"
            "1.000000,2.000000,3.000000,1.250000|0xfa,0x1|-1,0,3\n"
            "text| small|ab|one|.\n"
            "%y|%99999d|3|%d|%");
}

TEST_P(Printf, IsOrderedByWorkItem) {
  std::span results = rig.upload(std::vector(600, 7));
  std::string expected;
  for (int i = 0; i < 600; ++i)
    for (int k = 0; k < i % 3; ++k) expected += std::to_string(i) + "." + std::to_string(k) + "\n";
  EXPECT_EQ(rig.run(programOf(kSource), "order", {2, {30, 20, 1}}, results), expected);
  for (int i = 0; i < 600; ++i) ASSERT_EQ(results[i], i % 3 ? 0 : 7);
}

TEST_P(Printf, SaysWhenOutputIsLost) {
  std::span failures = rig.allocate<int>(1);
  EXPECT_THAT(rig.run(programOf(kSource), "flood", items(32000), failures),
              testing::HasSubstr("buffer is full"));
  EXPECT_EQ(failures[0], 32000 - (2 << 20) / 67 - 1);
}

}  // namespace
}  // namespace rl::test
