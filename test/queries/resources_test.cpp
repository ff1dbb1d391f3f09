// The root signature and the bounds checks, as a shader sees them.
#include <gmock/gmock.h>

#include <numeric>

#include "support/rig.h"

namespace rl::test {
namespace {

using testing::ElementsAre;
using RootWords = testing::TestWithParam<Target>;

TEST_P(RootWords, GiveEachLaneItsOwnPushConstant) {
  Rig rig(GetParam());
  std::array<uint32_t, Rig::kPushWords> constants{};
  std::iota(constants.begin(), constants.end(), 100);
  rig.push(constants);
  std::span words = rig.bindOutput<uint32_t>(0, 6);
  rig.dispatch(R"(
    layout(local_size_x = 6) in;
    layout(push_constant) uniform Constants { uint first, rest[31]; };
    layout(binding = 0) buffer Words { uint words[]; };
    void main() { words[gl_LocalInvocationIndex] = rest[6u * gl_LocalInvocationIndex]; })");
  EXPECT_THAT(words, ElementsAre(101, 107, 113, 119, 125, 131));
}

TEST_P(RootWords, HoldATableAddressAtAnOddIndex) {
  Rig rig(GetParam());
  std::span words = rig.allocate<uint32_t>(1);
  uint64_t table = rig.addressOf(rig.upload(std::vector{rig.describe(words)}).data());
  RootSignature root{.words = 3, .constantWords = 1, .bindings = {{.tableWord = 1}}};
  Spirv spirv = compileGlsl(R"(
    layout(push_constant) uniform Constants { uint value; };
    layout(binding = 0) buffer Words { uint word; };
    void main() { word = value; })");
  ShaderGroup group{valueOf(compileShader(rig.device(), root, {.code = spirv}))};
  std::array rootWords{42u, uint32_t(table), uint32_t(table >> 32)};
  std::unique_ptr<Pipeline> pipeline = valueOf(rig.device().link({&group, 1}));
  valueOf(rig.device().launch(*pipeline, {.rootWords = rootWords}));
  valueOf(rig.device().finish());
  EXPECT_THAT(words, ElementsAre(42));
}

TEST_P(RootWords, LeadPastAnArrayOrABufferToZeros) {
  Rig rig(GetParam());
  std::span longer = rig.upload<uint32_t>({1, 2, 3}), shorter = rig.upload<uint32_t>({4, 5});
  rig.bindArray(0, std::vector{rig.describe(longer), rig.describe(shorter)});
  std::span words = rig.bindOutput<uint32_t>(1, 9);
  rig.dispatch(R"(
    layout(local_size_x = 3, local_size_y = 3) in;
    layout(binding = 0) buffer Source { uint words[]; } sources[];
    layout(binding = 1) buffer Words { uint words[]; };
    void main() {
      uvec3 id = gl_LocalInvocationID;
      words[gl_LocalInvocationIndex] = sources[nonuniformEXT(id.y)].words[id.x]++;
    })");
  EXPECT_THAT(words, ElementsAre(1, 2, 3, 4, 5, 0, 0, 0, 0));
  EXPECT_THAT(longer, ElementsAre(2, 3, 4));
  EXPECT_THAT(shorter, ElementsAre(5, 6));
}

RL_ON_EACH_TARGET(RootWords);

}  // namespace
}  // namespace rl::test
