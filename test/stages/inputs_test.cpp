// What fragment shaders read and write.
#include <vulkan/vulkan_core.h>

#include "stages/fixture.h"

namespace rl::test {
namespace {

using testing::ElementsAre;

constexpr double kTolerance = 1e-4;

// Vulkan's "Standard Sample Locations".
constexpr double kSamples[4][2] = {{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};

double atSample(Pixel p, uint32_t row, int sample, bool hasPerspective = true) {
  return interpolated(p.triangle(), row, p.x + kSamples[sample][0], p.y + kSamples[sample][1],
                      hasPerspective);
}

class Inputs : public Stages {};
RL_AT_EACH_WIDTH(Inputs);

TEST_P(Inputs, AreInterpolatedAsDeclared) {
  cpu::StageUse use = shade(R"(
    layout(location = 0) in vec2 usual;
    layout(location = 1, component = 1) noperspective in float linear;
    layout(location = 2) in Block { flat float constant; float list[3]; } block;
    layout(location = 31) flat in int whole;
    layout(location = 7) in vec4 unused;
    in float gl_ClipDistance[2];
    void main() {
      emit(usual); emit(linear); emit(block.constant); emit(block.list[pixel.x % 3]);
      emit(intBitsToFloat(whole)); emit(gl_ClipDistance[1]);
    })");
  EXPECT_THAT(use.inputs, ElementsAre(0, 1, 5, 8, 12, 16, 20, 124, abi::kClipOutput + 1));
  EXPECT_FALSE(use.writes(abi::kSampleMaskOutput) || use.runsPerSample || use.hasSideEffects ||
               use.hasEarlyTests || use.readsAttachments);
  expectEmitted(
      [](Pixel p) {
        return values(interpolated(p, 0), interpolated(p, 1),
                      interpolated(p.triangle(), 5, p.x + 0.5, p.y + 0.5, false),
                      vertexOutput(p.triangle(), 1, 8), interpolated(p, 12 + p.x % 3 * 4),
                      vertexOutput(p.triangle(), 1, 124), interpolated(p, abi::kClipOutput + 1));
      },
      kTolerance);
}

TEST_P(Inputs, AValueThatAllVerticesShareIsExact) {
  output_ = [](int, int, uint32_t) { return bitsOf(0.1f); };
  shade("layout(location = 0) in float x; void main() { emit(x); }");
  expectEmitted([](Pixel) { return values(0.1f); });
}

TEST_P(Inputs, BuiltIns) {
  samples_ = 4;
  coverage_ = [](Pixel p) { return p.index() % 16; };
  cpu::StageUse use = shade(R"(
    void main() {
      emit(gl_FragCoord); emit(gl_FrontFacing); emit(gl_PrimitiveID); emit(gl_Layer); emit(gl_ViewportIndex);
      emit(gl_ViewIndex); emit(gl_SampleMaskIn[0]); emit(gl_HelperInvocation); emit(gl_SubgroupInvocationID);
    })");
  EXPECT_FALSE(use.runsPerSample);
  expectEmitted(
      [](Pixel p) {
        double x = p.x + 0.5, y = p.y + 0.5;
        int t = p.triangle();
        return values(x, y, (x + 2 * y) / 64, inverseW(t, x, y), t, 10 + t, t, 2 + t, 5, p.index() % 16, 0,
                      p.y / 8 * 4 + p.y % 2 * 2 + p.x % 2);
      },
      1e-6);
}

TEST_P(Inputs, CentroidsAndChosenPlaces) {
  samples_ = 4;
  coverage_ = [](Pixel p) { return p.index() % 16; };
  cpu::StageUse use = shade(R"(
    layout(location = 0) centroid in float inside;
    layout(location = 1) in vec2 list[2];
    layout(location = 3) noperspective in float linear;
    layout(location = 4) flat in float constant;
    void main() {
      emit(inside); emit(interpolateAtCentroid(list[1].y)); emit(interpolateAtSample(list[pixel.y % 2], pixel.x % 4));
      emit(interpolateAtSample(linear, 2)); emit(interpolateAtOffset(inside, vec2(0.25, -0.5)));
      emit(interpolateAtOffset(constant, vec2(0.25)));
    })");
  EXPECT_FALSE(use.runsPerSample);
  expectEmitted(
      [&](Pixel p) {
        auto centroid = [&](uint32_t row) {
          return coverage_(p) == 15 ? interpolated(p, row) : atSample(p, row, std::countr_zero(coverage_(p)));
        };
        return values(centroid(0), centroid(9), atSample(p, 4 + p.y % 2 * 4, p.x % 4),
                      atSample(p, 5 + p.y % 2 * 4, p.x % 4), atSample(p, 12, 2, false),
                      interpolated(p.triangle(), 0, p.x + 0.75, p.y), vertexOutput(p.triangle(), 1, 16));
      },
      kTolerance);
}

TEST_P(Inputs, SampleShading) {
  const char* kShader = R"(
    layout(location = 0) sample in float x;
    layout(location = 1) centroid in float y;
    void main() { emit(x); emit(y); emit(gl_FragCoord.xy); emit(gl_SampleID); emit(gl_SamplePosition); emit(gl_SampleMaskIn[0]); })";
  EXPECT_TRUE(shade(kShader).runsPerSample);
  expectEmitted(
      [](Pixel p) {
        return values(interpolated(p, 0), interpolated(p, 4), p.x + 0.5, p.y + 0.5, 0, 0.5, 0.5, 1);
      },
      kTolerance);
  samples_ = 4;
  sample_ = 3;
  coverage_ = [](Pixel) { return 15; };
  shade(kShader);
  expectEmitted(
      [](Pixel p) {
        return values(atSample(p, 0, 3), atSample(p, 4, 3), p.x + 0.625, p.y + 0.875, 3, 0.625, 0.875, 8);
      },
      kTolerance);
}

TEST_P(Inputs, NamingASampleBuiltInAsksForSampleShading) {
  for (const char* body : {"gl_SampleID;", "gl_SamplePosition;"})
    EXPECT_TRUE(bind("void main() {" + std::string(body) + "}", Stage::Fragment).use().runsPerSample) << body;
}

TEST_P(Inputs, AttachmentsAreReadAtTheFragment) {
  auto numbered = [&](uint32_t samples) {
    HostImage image =
        rig_.allocateImage(valueOf(layOutImage(VK_FORMAT_R32_SFLOAT, {kSide, kSide, 1}, 1, 2, samples)));
    for (size_t i = 0; i < image.layout.size / sizeof(float); ++i)
      reinterpret_cast<float*>(image.memory)[i] = i;
    return rig_.describe(image, {abi::k2DArray});
  };
  rig_.bind(0, numbered(1));
  rig_.bind(1, numbered(4));
  cpu::StageUse use = shade(R"(
    layout(input_attachment_index = 0, binding = 0) uniform subpassInput one;
    layout(input_attachment_index = 1, binding = 1) uniform subpassInputMS four;
    void main() { emit(subpassLoad(one)); emit(subpassLoad(four, 3).x); })");
  EXPECT_TRUE(use.readsAttachments);
  expectEmitted([](Pixel p) {
    return values(256 * p.triangle() + p.index(), 0, 0, 1, 256 * (4 * p.triangle() + 3) + p.index());
  });
}

TEST_P(Inputs, OutputsHaveTheirRows) {
  const std::string kShader = R"(
    layout(location = 0, index = 1) out vec2 second;
    layout(location = 7, component = 2) out int whole;
    void main() { second = gl_FragCoord.xy; whole = -3; gl_FragDepth = 0.25; gl_SampleMask[0] = 5; })";
  cpu::StageUse use = shade(bind(kShader, Stage::Fragment));
  EXPECT_THAT(use.outputs, ElementsAre(30, abi::kSecondColorOutput, abi::kSecondColorOutput + 1,
                                       abi::kDepthOutput, abi::kSampleMaskOutput));
  for (Pixel p : pixels()) {
    std::vector<uint32_t> words = use.outputs;
    for (uint32_t& row : words) row = fragmentWord(row, p);
    ASSERT_THAT(words, ElementsAre(-3, bitsOf(p.x + 0.5f), bitsOf(p.y + 0.5f), bitsOf(0.25), 5));
  }
  cpu::StageUse early = bind("layout(early_fragment_tests) in; void main() {}", Stage::Fragment).use();
  EXPECT_TRUE(early.hasEarlyTests);
  EXPECT_THAT(early.outputs, ElementsAre());
}

}  // namespace
}  // namespace rl::test
