#include <gmock/gmock.h>

#include <cfloat>
#include <climits>
#include <span>

#include "reference_sampler.h"
#include "shaderlib/general.h"
#include "shaderlib/images.h"

namespace rl::test {
namespace {

using namespace abi;
using testing::DoubleNear;
using testing::Pointwise;

Words sample(const ImageDescriptor& image, const SamplerDescriptor& sampler, uint32_t shape,
             const SampleRequest& r, decltype(&rl_image_sample) routine = rl_image_sample) {
  Words words{9, 9, 9, 9};
  routine(&image, &sampler, shape, r.at[0], r.at[1], r.at[2], r.at[3], r.lod, r.offset[0], r.offset[1],
          r.offset[2], words.data());
  return words;
}

Words gather(const ImageDescriptor& image, const SamplerDescriptor& sampler, uint32_t shape,
             const SampleRequest& r, uint32_t component) {
  Words words{9, 9, 9, 9};
  rl_image_gather(&image, &sampler, shape, r.at[0], r.at[1], r.at[2], r.at[3], component, r.offset[0],
                  r.offset[1], words.data());
  return words;
}

// A random image, view and sampler. Every other one is of the kind that is inlined.
class Scenario {
 public:
  explicit Scenario(uint32_t seed)
      : random_(seed), common_(seed % 2 == 0), view(makeView()), image(makeImage()), sampler(makeSampler()) {}

  // Coordinates are odd multiples of a small step, which no rounding moves into another texel.
  SampleRequest request() {
    SampleRequest request{.lod = static_cast<float>(below(48)) / 8 - 2};
    for (float& coordinate : request.at)
      coordinate = static_cast<float>(2 * below(1280) - 1279) / (sampler.unnormalized ? 64 : 512);
    if (isCube()) {
      for (float& coordinate : request.at) coordinate = static_cast<float>(2 * below(256) - 255) / 64;
      request.at[below(3)] = below(2) != 0 ? 4 : -4;
    }
    if (!common_ && !isCube() && below(2) != 0)
      std::ranges::generate(request.offset, [&] { return below(16) - 8; });
    return request;
  }

  SampleRequest wildRequest() {
    constexpr float kWild[] = {NAN,    INFINITY, -INFINITY, FLT_MAX, -FLT_MAX,   3e9f,
                               -1e-9f, 0,        1,         -1,      0.99999994f};
    SampleRequest wild = request();
    for (float* value : {&wild.at[0], &wild.at[1], &wild.at[2], &wild.at[3], &wild.lod})
      if (below(3) != 0) *value = kWild[below(std::size(kWild))];
    if (below(4) == 0) wild.offset[below(3)] = below(2) != 0 ? INT_MAX : INT_MIN;
    return wild;
  }

  bool isCube() const { return view.shape == kCube || view.shape == kCubeArray; }

 private:
  int below(size_t count) { return static_cast<int>(random_() % count); }

  ViewDescription makeView() {
    if (common_) return {below(2) != 0 ? k2D : k2DArray};
    ViewDescription result{static_cast<ImageShape>(below(7))};
    if (below(3) == 0) std::ranges::generate(result.swizzle, [&] { return static_cast<Swizzle>(below(7)); });
    return result;
  }

  TestImage makeImage() {
    constexpr uint32_t kCommon[] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_B8G8R8A8_UNORM,
                                    VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_B8G8R8A8_SRGB};
    uint32_t format =
        common_ ? kCommon[below(4)] : referenceFormats()[below(referenceFormats().size())].number;
    auto side = [&] { return 1u + below(13); };
    ImageExtent extent{side(), view.shape == k1D || view.shape == k1DArray ? 1 : side(),
                       view.shape == k3D ? side() : 1};
    if (isCube()) extent[1] = extent[0];
    uint32_t layers = (view.shape >= k1DArray ? 1 + below(3) : 1) * (isCube() ? 6 : 1);
    return {format, extent, 1u + below(std::bit_width(std::ranges::max(extent))), layers};
  }

  SamplerDescription makeSampler() {
    bool integer = image.format.isInteger();
    auto filter = [&] { return integer || below(3) == 0 ? Filter::Nearest : Filter::Linear; };
    SamplerDescription result{filter(), filter(), filter()};
    for (AddressMode& mode : result.addressMode)
      mode = static_cast<AddressMode>(common_ ? 2 * below(2) : below(5));
    result.border = static_cast<BorderColor>(2 * below(3) + integer);
    if (below(2) != 0) {
      result.lodBias = static_cast<float>(below(9) - 4) / 4;
      result.minLod = static_cast<float>(below(6) - 2) / 4;
      result.maxLod = result.minLod + static_cast<float>(below(12)) / 4;
    }
    result.unnormalized = !common_ && view.shape <= k2D && below(3) == 0;
    if (result.unnormalized) result.addressMode = {kClampToEdge, kClampToBorder};
    return result;
  }

  std::mt19937 random_;
  bool common_;

 public:
  ViewDescription view;
  TestImage image;
  SamplerDescription sampler;
};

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

TEST(Sampling, InlinedAndGeneralRoutinesGiveTheSameBits) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> anywhere(-3, 3);
  for (uint32_t seed = 0; seed < 600; seed += 2) {
    Scenario s(seed);
    ImageDescriptor image = s.image.view(s.view);
    SamplerDescriptor sampler = describeSampler(s.sampler);
    ASSERT_TRUE(image.flags & kImageFourBytes && sampler.flags & kSamplerPlain);
    SamplerDescriptor notPlain = sampler;
    notPlain.flags &= ~kSamplerPlain;
    for (int i = 0; i < 200; ++i) {
      SampleRequest request{{anywhere(random), anywhere(random), anywhere(random)}, anywhere(random)};
      if (i % 2 != 0) request = s.wildRequest();
      for (const SamplerDescriptor& general : {sampler, notPlain})
        ASSERT_EQ(sample(image, sampler, s.view.shape, request),
                  sample(image, general, s.view.shape, request, rl_general_sample))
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
  for (int x = 0; x < 37; ++x) {
    Words texel;
    rl_image_fetch(&view, k2D, x, 5, 0, 0, texel.data());
    EXPECT_EQ(sample(view, linear, k2D, {{(static_cast<float>(x) + 0.5f) / 37, 0.5f}}), texel);
  }
  std::ranges::fill(image.bytes, std::byte{255});
  for (int i = 0; i < 200; ++i) {
    float t = 0.0137f * static_cast<float>(i);
    ASSERT_EQ(sample(view, linear, k2D, {{t, t * t}, t}), wordsOf(1, 1, 1, 1));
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

TEST(Sampling, GradientsGiveTheLevelOfTheLongerStep) {
  ImageDescriptor volume = TestImage(VK_FORMAT_R8_UNORM, {64, 16, 8}).view({k3D});
  EXPECT_FLOAT_EQ(rl_image_gradient_lod(&volume, k1D, 0, 0, 0, 0.125f, 9, 9, 0, 9, 9), 3);
  EXPECT_FLOAT_EQ(rl_image_gradient_lod(&volume, k2D, 0, 0, 0, 3.0f / 64, 0.25f, 9, 0, 0.125f, 9),
                  std::log2(5.0f));
  EXPECT_FLOAT_EQ(rl_image_gradient_lod(&volume, k3D, 0, 0, 0, 0, 0, 0, 0, 0, -0.5f), 2);
  EXPECT_EQ(rl_image_gradient_lod(&volume, k2D, 0, 0, 0, 0, 0, 0, 0, 0, 0), -INFINITY);

  // On the face -Y, s = x / (2 |y|) + 1/2.
  ImageDescriptor cube = TestImage(VK_FORMAT_R8_UNORM, {64, 64, 1}, 1, 6).view({kCube});
  EXPECT_FLOAT_EQ(rl_image_gradient_lod(&cube, kCube, 1, -2, 0, 0.5f, 0, 0, 0, 0, 0), 3);
  EXPECT_FLOAT_EQ(rl_image_gradient_lod(&cube, kCube, 1, -2, 0, 0, 0, 0, 0, 0.5f, 0), 2);
}

}  // namespace
}  // namespace rl::test
