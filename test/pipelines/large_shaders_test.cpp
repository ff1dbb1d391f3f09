// Shaders large enough for promote-variables and, where they are vectorised, for cut-functions.
#include "pipelines/fixture.h"
#include "support/text.h"

namespace rl::test {
namespace {

constexpr uint32_t kSteps = 320;

// A loop that spans many parts and is left from its middle, with an array and values that outlast it.
std::string mixInGlsl() {
  std::string steps;
  for (uint32_t k = 0; k < kSteps; ++k) {
    steps +=
        text("if ((x >> ", k % 16, " & 3) == 0) x += kept[y + ", k, " & 3] ^ x >> 7; else y = y * 3 + x;");
    if (k % 64 == 9) steps += "for (uint j = 0; j < (y & 3); ++j) kept[j] += x;";
    if (k == kSteps / 2) steps += "if (round == 1 && (y & 1) == 0) break;";
  }
  return text(R"(
    uint mixed(uint seed) {
      uint x = seed * 0x9e3779b9u, y = seed, before = x ^ 5, kept[4] = uint[](1, 2, 3, seed);
      for (uint round = 0; round <= seed % 3; ++round) {
        uint first = x + before;
        )",
              steps, R"(
        x ^= first;
      }
      return (x + y + before) % 1000003;
    })");
}

uint32_t mixed(uint32_t seed) {
  uint32_t x = seed * 0x9e3779b9u, y = seed, kept[4] = {1, 2, 3, seed};
  const uint32_t before = x ^ 5;
  auto result = [&] { return (x + y + before) % 1000003; };
  for (uint32_t round = 0; round <= seed % 3; ++round) {
    const uint32_t first = x + before;
    for (uint32_t k = 0; k < kSteps; ++k) {
      if ((x >> k % 16 & 3) == 0)
        x += kept[(y + k) & 3] ^ x >> 7;
      else
        y = y * 3 + x;
      for (uint32_t j = 0; k % 64 == 9 && j < (y & 3); ++j) kept[j] += x;
      if (k == kSteps / 2 && round == 1 && (y & 1) == 0) return result();
    }
    x ^= first;
  }
  return result();
}

RL_PIPELINE_SUITE(LargeShaders);

TEST_P(LargeShaders, RunBetweenATraceAndAQuery) {
  scene_ = {{{wall(2, kNotOpaque)}}};
  build({{mixInGlsl() + R"(
          void main() {
            uint value = id;
            for (uint i = 0; i < 2; ++i) {
              p.x = value;
              TRACE(0, 0, 0);
              value = mixed(uint(p.x));
              rayQueryEXT query;
              rayQueryInitializeEXT(query, scene, 0, 0xff, vec3(0), 0, up, 1 + 2 * (value & 1));
              while (rayQueryProceedEXT(query)) value += 10;
              emit(value);
            }
          })"},
         {},
         {{"p.x += 7;"}}});
  auto round = [](uint32_t value) { return mixed(value + 7) + 10 * (mixed(value + 7) & 1); };
  expectEach([&](int id) { return row(round(id), round(round(id))); });
}

TEST_P(LargeShaders, RunBetweenBarriers) {
  constexpr uint32_t kSize = 20;
  const std::span<uint32_t> results = rig_.bindOutput<uint32_t>(0, 2 * kSize);
  const std::string shader = text("layout(local_size_x = ", kSize, ") in;", mixInGlsl(), R"(
    layout(binding = 0) buffer Results { uint results[]; };
    shared uint values[gl_WorkGroupSize.x];
    void main() {
      uint own = gl_LocalInvocationIndex, other = gl_WorkGroupSize.x - 1 - own;
      values[own] = gl_GlobalInvocationID.x;
      barrier();
      uint value = mixed(values[other]);
      barrier();
      values[own] = value;
      barrier();
      results[gl_GlobalInvocationID.x] = values[other] + 2 * value;
    })");
  rig_.dispatch(*rig_.compile(compileGlsl(shader)), {2, 1, 1});
  for (uint32_t id = 0; id < results.size(); ++id) {
    const uint32_t other = id / kSize * kSize + kSize - 1 - id % kSize;
    EXPECT_EQ(results[id], mixed(id) + 2 * mixed(other)) << "invocation " << id;
  }
}

}  // namespace
}  // namespace rl::test
