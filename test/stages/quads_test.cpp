// Derivatives, implicit levels, helpers and discards.
#include <vulkan/vulkan_core.h>

#include <cmath>

#include "stages/fixture.h"

namespace rl::test {
namespace {

constexpr const char* kProduct = "float f() { return pixel.x * pixel.x * pixel.y; }\n";
double product(int x, int y) { return x * x * y; }
double fineX(Pixel p) { return product(p.x | 1, p.y) - product(p.x & -2, p.y); }
double fineY(Pixel p) { return product(p.x, p.y | 1) - product(p.x, p.y & -2); }

class Quads : public Stages {
 protected:
  Quads() {
    coverage_ = [](Pixel p) { return p.index() % 3 != 0; };
  }

  // Every texel of a level holds that level's number, over 8.
  CombinedDescriptor levels(abi::ImageShape shape, const SamplerDescription& sampler,
                            uint32_t format = VK_FORMAT_R32_SFLOAT) {
    ImageExtent extent{64, shape == abi::k1D ? 1u : 64u, 1};
    HostImage image =
        rig_.allocateImage(valueOf(layOutImage(format, extent, 7, shape == abi::kCube ? 6 : 1)));
    for (uint32_t layer = 0; layer < image.layout.layers; ++layer)
      for (uint32_t index = 0; index < 7; ++index) {
        LevelLayout level = image.layout.level(index);
        std::fill_n(reinterpret_cast<float*>(image.memory + layer * image.layout.layerPitch + level.offset),
                    level.size / sizeof(float), index / 8.0f);
      }
    return {rig_.describe(image, {shape}), describeSampler(sampler)};
  }

  void expectKept(const std::function<bool(Pixel)>& isKept) {
    for (Pixel p : pixels())
      if (coverage_(p))
        ASSERT_EQ(fragmentWord(abi::kSampleMaskOutput, p) != 0, isKept(p)) << p.x << ", " << p.y;
  }
};

RL_AT_EACH_WIDTH(Quads);

TEST_P(Quads, DerivativesUseHelpers) {
  shade(kProduct + std::string(R"(void main() {
    float x = f();
    emit(dFdx(x)); emit(dFdyFine(x)); emit(fwidthFine(-x)); emit(dFdxCoarse(x)); emit(dFdyCoarse(x));
    emit(dFdy(dFdx(x))); emit(dFdx(3.0)); emit(subgroupQuadSwapDiagonal(x)); emit(subgroupQuadSwapHorizontal(gl_HelperInvocation));
  })"));
  expectEmitted([&](Pixel p) {
    Pixel corner{p.x & -2, p.y & -2};
    return values(fineX(p), fineY(p), fineX(p) + fineY(p), fineX(corner), fineY(corner),
                  fineX({p.x, p.y | 1}) - fineX({p.x, p.y & -2}), 0, product(p.x ^ 1, p.y ^ 1),
                  !coverage_({p.x ^ 1, p.y}));
  });
}

TEST_P(Quads, DerivativesInLoopsAndUnderConditions) {
  rig_.push(3);
  std::vector<float> table;
  for (Pixel p : pixels()) table.push_back(product(p.x, p.y));
  rig_.bindInput(0, table);
  shade(kProduct + std::string(R"(
    layout(push_constant) uniform Pushed { int count; };
    layout(binding = 0) buffer Table { float table[]; };
    void main() {
      float sum = 0, grown = f();
      for (int i = 0; i < count; ++i) sum += dFdx(grown *= 2);
      emit(sum);
      for (int i = 0; i < pixel.x % 2 + count; ++i) grown += 1;
      emit(dFdx(grown));
      if (pixel.x % 2 == 0) discard;
      emit(dFdx(f() * count));  // can be taken earlier
      float loaded = table[pixel.y * 16 + pixel.x];
      emit(dFdx(loaded)); emit(dFdy(loaded));
    })"));
  expectKept([](Pixel p) { return p.x % 2 == 1; });
  expectEmitted([](Pixel p) {
    return p.x % 2 ? values(14 * fineX(p), 8 * fineX(p) + 1, 3 * fineX(p), 0, fineY(p)) : Values();
  });
}

TEST_P(Quads, ImplicitLevels) {
  constexpr SamplerDescription kTrilinear{Filter::Linear, Filter::Linear, Filter::Linear};
  rig_.bind(0, levels(abi::k2D, kTrilinear));
  rig_.bind(1, levels(abi::k1D, kTrilinear));
  rig_.bind(2, levels(abi::kCube, kTrilinear));
  rig_.bind(3, levels(abi::k2D, {.comparison = VK_COMPARE_OP_LESS}, VK_FORMAT_D32_SFLOAT));
  rig_.bind(4, levels(abi::k2D, {.lodBias = 0.25, .maxLod = 2}));
  shade(R"(
    layout(binding = 0) uniform sampler2D picture;
    layout(binding = 1) uniform sampler1D line;
    layout(binding = 2) uniform samplerCube cube;
    layout(binding = 3) uniform sampler2DShadow depth;
    layout(binding = 4) uniform sampler2D limited;
    void main() {
      vec2 at = gl_FragCoord.xy * vec2(1, 1 + pixel.x / 2) / 64;  // quad n steps n + 1 texels along y
      emit(8 * texture(picture, at).x); emit(8 * texture(picture, at, 1.5).x); emit(8 * textureProj(picture, vec3(at, 0.5)).x);
      emit(8 * textureOffset(picture, at, ivec2(1, -2)).x); emit(8 * texture(line, at.y).x);
      emit(8 * texture(cube, vec3(gl_FragCoord.xy / 20, 1), 1).x);
      emit(texture(depth, vec3(at, 0.2))); emit(textureQueryLod(picture, at / 2)); emit(textureQueryLod(limited, at));
    })");
  expectEmitted(
      [](Pixel p) {
        double lod = std::log2(1 + p.x / 2), biased = lod + 0.25;
        return values(lod, lod + 1.5, lod + 1, lod, lod, std::log2(32.0 / 20) + 1, std::round(lod) / 8 > 0.2,
                      std::max(lod - 1, 0.0), lod - 1, std::round(std::min(biased, 2.0)), biased);
      },
      2e-3);
}

constexpr const char* kMarks = R"(
  layout(binding = 0) buffer Marks { uint total; uint marks[]; };
  layout(binding = 1, r32ui) uniform uimage2D picture;
  void mark(uint bit) {
    marks[pixel.y * 16 + pixel.x] |= bit;
    atomicAdd(total, 1);
    imageStore(picture, pixel, imageLoad(picture, pixel) | bit);
  })";

TEST_P(Quads, HelpersAndDiscardedFragmentsChangeNothing) {
  std::span<uint32_t> marks = rig_.bindOutput<uint32_t>(0, 1 + kSide * kSide);
  HostImage picture = rig_.allocateImage(valueOf(layOutImage(VK_FORMAT_R32_UINT, {kSide, kSide, 1})));
  rig_.bind(1, rig_.describe(picture));
  cpu::StageUse use = shade(kProduct + (kMarks + std::string(R"(
    void leave(int row) { if (pixel.y == row) terminateInvocation; }
    void main() {
      mark(1);
      if (pixel.x % 4 == 1) demote;
      mark(2);
      emit(subgroupQuadSwapHorizontal(helperInvocationEXT())); emit(subgroupQuadSwapHorizontal(f()));
      if (pixel.y == 3) demote;
      mark(4);
      leave(5);
      mark(8);
      emit(helperInvocationEXT());
    })")));
  EXPECT_TRUE(use.writes(abi::kSampleMaskOutput) && use.hasSideEffects);
  auto reached = [&](Pixel p) {
    return !coverage_(p) ? 0 : p.x % 4 == 1 ? 1 : p.y == 3 ? 2 : p.y == 5 ? 3 : 4;
  };
  uint32_t total = 0;
  for (Pixel p : pixels()) {
    ASSERT_EQ(marks[1 + p.index()], (1 << reached(p)) - 1) << p.x << ", " << p.y;
    ASSERT_EQ(reinterpret_cast<uint32_t*>(picture.memory)[p.index()], marks[1 + p.index()]);
    total += reached(p);
  }
  EXPECT_EQ(marks[0], total);
  expectKept([&](Pixel p) { return reached(p) == 4; });
  expectEmitted([&](Pixel p) {
    Pixel other{p.x ^ 1, p.y};
    return reached(p) == 4 ? values(reached(other) < 2, product(other.x, other.y), 0) : Values();
  });
}

// Vulkan lets a helper's inputs be anything, so it could follow a wild address or never leave a loop.
TEST_P(Quads, HelpersThatNothingNeedsDoNotRun) {
  std::span<float> number = rig_.upload<float>({7});
  rig_.push(rig_.addressOf(number.data()));
  shade(R"(
    layout(buffer_reference) buffer Number { float value; };
    layout(push_constant) uniform Pushed { uint64_t address; };
    void main() {
      emit(dFdx(gl_FragCoord.x));
      emit(Number(address * uint64_t(gl_SampleMaskIn[0])).value);
    })");
  expectEmitted([](Pixel) { return values(1, 7); });
}

}  // namespace
}  // namespace rl::test
