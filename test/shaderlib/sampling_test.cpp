#include <gmock/gmock.h>

#include <span>

#include "scenario.h"

namespace rl::test {
namespace {

using namespace abi;
using testing::DoubleNear;
using testing::Pointwise;

TEST(Sampling, FollowsTheSpecification) {
  for (uint32_t seed = 0; seed < 1500; ++seed) {
    Scenario s(seed);
    ReferenceSampler reference(s.image, s.view, s.sampler);
    ImageDescriptor image = s.image.view(s.view);
    SamplerDescriptor sampler = describeSampler(s.sampler);
    bool gathers = s.view.shape != k1D && s.view.shape != k1DArray && s.view.shape != k3D &&
                   !(s.isCube() && s.image.format.isInteger());
    for (int i = 0; i < 40; ++i) {
      SampleRequest request = s.request();
      ASSERT_THAT(s.image.format.colorOf(sample(image, sampler, s.view.shape, request)),
                  Pointwise(DoubleNear(1e-3), reference.sample(request)))
          << "seed " << seed << ", request " << i;
      if (!gathers) continue;
      ASSERT_THAT(s.image.format.colorOf(gather(image, sampler, s.view.shape, request, i % 4)),
                  Pointwise(DoubleNear(2e-4), reference.gather(request, i % 4)))
          << "seed " << seed << ", request " << i;
    }
  }
}

// The same image amid two kinds of other bytes must give the same results, whatever shape the shader expects.
TEST(Sampling, NoRequestReadsOutsideTheImage) {
  constexpr size_t kMargin = 4096;
  for (uint32_t seed = 0; seed < 400; ++seed) {
    Scenario s(seed);
    std::vector<std::byte> surroundings[2];
    ImageDescriptor images[2];
    for (int i = 0; i < 2; ++i) {
      surroundings[i].assign(s.image.bytes.size() + 2 * kMargin, static_cast<std::byte>(i * 0x3b));
      std::ranges::copy(s.image.bytes, &surroundings[i][kMargin]);
      images[i] =
          *describeImage(s.image.layout, reinterpret_cast<uint64_t>(&surroundings[i][kMargin]), s.view);
    }
    SamplerDescriptor sampler = describeSampler(s.sampler);
    for (uint32_t i = 0; i < 140; ++i) {
      SampleRequest request = s.wildRequest();
      ASSERT_EQ(sample(images[0], sampler, i % 7, request), sample(images[1], sampler, i % 7, request))
          << seed;
      ASSERT_EQ(gather(images[0], sampler, i % 7, request, i), gather(images[1], sampler, i % 7, request, i))
          << seed;
    }
  }
}

TEST(Sampling, ANullImageGivesZero) {
  for (uint32_t shape = k1D; shape <= kCubeArray; ++shape) {
    EXPECT_EQ(sample({}, describeSampler({}), shape, {{0.5f, 0.5f, 0.5f}}), Words{});
    EXPECT_EQ(gather({}, {}, shape, {{0.5f, 0.5f, 0.5f}}, 3), Words{});
  }
}

TEST(Sampling, WhiteStaysWhiteAndTexelCentresAreExact) {
  SamplerDescriptor linear = describeSampler({Filter::Linear, Filter::Linear, Filter::Linear});
  TestImage image(VK_FORMAT_R8G8B8A8_SRGB, {37, 11, 1}, 4);
  ImageDescriptor view = image.view();
  for (int x = 0; x < 37; ++x)
    EXPECT_EQ(sample(view, linear, k2D, {{(static_cast<float>(x) + 0.5f) / 37, 0.5f}}), fetch(view, x, 5));
  std::ranges::fill(image.bytes, std::byte{255});
  for (int i = 0; i < 200; ++i) {
    float t = 0.0137f * static_cast<float>(i);
    ASSERT_EQ(sample(view, linear, k2D, {{t, t * t}, t}), wordsOf(1, 1, 1, 1));
  }
}

TEST(Sampling, JustBelowZeroRepeatsTheLastTexel) {
  for (uint32_t width : {1, 7, 8}) {
    TestImage image(VK_FORMAT_R32_UINT, {width, 1, 1});
    EXPECT_EQ(image.format.colorOf(sample(image.view(), describeSampler({}), k2D, {{-1e-10f, 0.5f}})),
              image.color(width - 1));
  }
}

TEST(Sampling, AnInfiniteTexelWithoutWeightHasNoEffect) {
  TestImage image(VK_FORMAT_R32G32B32A32_SFLOAT, {2, 2, 1});
  std::fill_n(reinterpret_cast<float*>(image.at(0)), 16, INFINITY);
  ImageDescriptor view = image.view();
  Words finite = wordsOf(1, 2, 3, 4);
  std::ranges::copy(std::as_bytes(std::span(finite)), image.at(0));
  for (AddressMode mode : {kRepeat, kMirroredRepeat})
    for (Filter filter : {Filter::Nearest, Filter::Linear})
      EXPECT_EQ(
          sample(view, describeSampler({.magnify = filter, .addressMode = {mode}}), k2D, {{0.25f, 0.25f}}),
          finite);
}

using Step = std::array<float, 3>;

Color sampleByGradients(TestImage& image, ImageShape shape, const SamplerDescription& description, Step at,
                        Step dx, Step dy) {
  ImageDescriptor view = image.view({shape});
  SamplerDescriptor sampler = describeSampler(description);
  Words words;
  rl_image_sample_gradient(&view, &sampler, shape, at[0], at[1], at[2], 0, 0, 0, 0, 0, 0, 0, dx[0], dx[1],
                           dx[2], dy[0], dy[1], dy[2], words.data());
  return image.format.colorOf(words);
}

// The level that a trilinear filter reads, from an image whose texels hold the number of their level.
double levelFor(ImageShape shape, ImageExtent extent, Step at, Step dx, Step dy, float maxAnisotropy = 1) {
  TestImage image(VK_FORMAT_R8_UNORM, extent, 7, shape == kCube ? 6 : 1);
  for (uint32_t layer = 0; layer < image.layout.layers; ++layer)
    for (uint32_t level = 0; level < 7; ++level)
      std::fill_n(image.at(0, 0, 0, layer, level), image.layout.level(level).size, std::byte(level));
  return 255 * sampleByGradients(image, shape, {.mipmap = Filter::Linear, .maxAnisotropy = maxAnisotropy}, at,
                                 dx, dy)[0];
}

TEST(Sampling, GradientsGiveTheLevelOfTheLongerStep) {
  EXPECT_NEAR(levelFor(k1D, {64, 1, 1}, {}, {0.125f, 9, 9}, {0, 9, 9}), 3, 1e-3);
  EXPECT_NEAR(levelFor(k2D, {64, 16, 1}, {}, {3.0f / 64, 0.25f, 9}, {0, 0.125f, 9}), std::log2(5.0), 1e-3);
  EXPECT_NEAR(levelFor(k3D, {64, 16, 8}, {}, {}, {0, 0, -0.5f}), 2, 1e-3);
  EXPECT_EQ(levelFor(k2D, {64, 16, 1}, {}, {}, {}), 0);
  // On the face -Y, s = x / (2 |y|) + 1/2.
  EXPECT_NEAR(levelFor(kCube, {64, 64, 1}, {1, -2, 0}, {0.5f, 0, 0}, {}), 3, 1e-3);
  EXPECT_NEAR(levelFor(kCube, {64, 64, 1}, {1, -2, 0}, {}, {0, 0.5f, 0}), 2, 1e-3);
}

TEST(Sampling, LevelsAreAsPreciseAsTheirWeights) {
  for (int step = 0; step <= 200; ++step) {
    const double level = step / 100.0;
    ASSERT_NEAR(levelFor(k1D, {64, 1, 1}, {}, {float(std::exp2(level) / 64)}, {}), level,
                1.3 / (1 << kFilterPrecisionBits));
  }
}

TEST(Sampling, AnisotropyTakesTheLevelOfTheShorterStepUpToItsLimit) {
  for (auto [most, level] : {std::pair{1.0f, 5}, {2, 4}, {8, 2}, {16, 2}})
    EXPECT_NEAR(levelFor(k2D, {64, 64, 1}, {}, {0, 0.0625f}, {0.5f, 0}, most), level, 1e-3) << most;
  EXPECT_NEAR(levelFor(k2D, {64, 64, 1}, {}, {}, {0.5f, 0}, 16), 1, 1e-3);
}

TEST(Sampling, AnisotropyAveragesProbesAlongTheLongerStep) {
  TestImage image(VK_FORMAT_R8G8B8A8_UNORM, {32, 32, 1}, 6, 2);
  SamplerDescription sampler{Filter::Linear, Filter::Linear, Filter::Linear};
  sampler.maxAnisotropy = 16;
  ReferenceSampler reference(image, {k2DArray}, sampler);
  // Steps of 2 and 5 texels ask for three probes in level 1. The layer does not move.
  Color mean{};
  for (float along : {-0.25f, 0.0f, 0.25f})
    for (int i = 0; i < 4; ++i)
      mean[i] += reference.sample({{0.3f + along * 3 / 32, 0.6f + along * 4 / 32, 1}, 1})[i] / 3;
  EXPECT_THAT(sampleByGradients(image, k2DArray, sampler, {0.3f, 0.6f, 1}, {2.0f / 32, 0, 0},
                                {3.0f / 32, 4.0f / 32, 9}),
              Pointwise(DoubleNear(1e-3), mean));
}

}  // namespace
}  // namespace rl::test
