// Each wide routine gives every lane the bits that the general routine gives one invocation.
#include <gmock/gmock.h>
#include <sys/mman.h>

#include <deque>

#include "scenario.h"
#include "shaderlib/general.h"
#include "shaderlib/wide/routines.h"
#include "support/pages.h"

namespace rl::test {
namespace {

using namespace abi;
using shaderlib::kWideLanes;
using shaderlib::WideRoutine;
using shaderlib::WideRoutines;

template <class... Operands>
using Calls = std::array<std::tuple<Operands...>, kWideLanes>;

// Idle lanes get null pointers.
template <class... Operands>
std::array<Words, kWideLanes> callWide(WideRoutine routine, const Calls<Operands...>& calls, uint32_t lanes) {
  alignas(shaderlib::kWideAlignment) std::byte operands[kWideLanes * (sizeof(Operands) + ...)]{};
  alignas(shaderlib::kWideAlignment) uint32_t rows[4][kWideLanes]{};
  for (uint32_t lane = 0; lane < kWideLanes; ++lane) {
    std::byte* row = operands;
    auto put = [&]<class T>(T value) {
      reinterpret_cast<T*>(row)[lane] = std::is_pointer_v<T> && !(lanes >> lane & 1) ? T{} : value;
      row += kWideLanes * sizeof(T);
    };
    std::apply([&](auto... values) { (put(values), ...); }, calls[lane]);
  }
  routine(operands, rows, lanes);
  std::array<Words, kWideLanes> results;
  for (uint32_t lane = 0; lane < kWideLanes; ++lane)
    results[lane] = {rows[0][lane], rows[1][lane], rows[2][lane], rows[3][lane]};
  return results;
}

// Eight lanes, which share one scenario, or have several that often agree in kind, or a null image.
class Wide : public testing::TestWithParam<const WideRoutines*> {
 protected:
  void deal(uint32_t seed) {
    random_.seed(seed);
    cases_.clear();
    uint32_t count = seed % 3 == 0 ? 1 : 2 + random_() % 4;
    for (uint32_t i = 0; i < count; ++i) {
      Case& added = cases_.emplace_back(Scenario(seed % 2 + 2 * (random_() % 4096)));
      if (seed % 3 == 1) added.scenario.sampler = cases_[0].scenario.sampler;
      added.scenario.sampler.maxAnisotropy = float(seed % 17);
      added.sampler = describeSampler(added.scenario.sampler);
      if (random_() % 16 != 0) added.image = added.scenario.image.view(added.scenario.view);
    }
    lanes_ = random_() % 2 == 0 ? 255 : random_() % 256;
  }

  struct Case {
    Scenario scenario;
    ImageDescriptor image{};
    SamplerDescriptor sampler{};
  };

  Case& anyCase() { return cases_[random_() % cases_.size()]; }
  uint32_t coordinate(uint32_t most) { return random_() % 8 == 0 ? random_() : random_() % (most + 1); }
  float gradient() { return std::ldexp(float(random_() % 9) - 4, -int(random_() % 8)); }

  auto sampleOperands() {
    Case& own = anyCase();
    const Scenario& first = cases_[0].scenario;
    SampleRequest r = random_() % 8 == 0 ? own.scenario.wildRequest() : own.scenario.request();
    uint32_t offsets =
        first.isCube() ? 0 : uint8_t(r.offset[0]) | uint8_t(r.offset[1]) << shaderlib::kOffsetBits;
    shaderlib::SampleOptions options{first.view.shape, first.compares, lanes_ % 4};
    return std::tuple(&std::as_const(own.image), &std::as_const(own.sampler),
                      std::bit_cast<uint32_t>(options), offsets, r.at[0], r.at[1], r.at[2], r.at[3], r.lod,
                      r.reference.value_or(0.5f));
  }

  template <class... Operands>
  void expectSame(WideRoutine wide, shaderlib::TexelVector (*general)(Operands...), auto makeOperands) {
    for (uint32_t seed = 0; seed < 300; ++seed) {
      deal(seed);
      for (int round = 0; round < 8; ++round) {
        Calls<Operands...> calls;
        std::ranges::generate(calls, makeOperands);
        std::array results = callWide(wide, calls, lanes_);
        for (uint32_t lane = 0; lane < kWideLanes; ++lane)
          if (lanes_ >> lane & 1)
            ASSERT_EQ(results[lane], std::bit_cast<Words>(std::apply(general, calls[lane])))
                << "seed " << seed << ", lane " << lane;
      }
    }
  }

  std::mt19937 random_;
  std::deque<Case> cases_;
  uint32_t lanes_ = 0;
};

INSTANTIATE_TEST_SUITE_P(Builds, Wide,
                         testing::Values(&shaderlib::wideRoutines(), &shaderlib::baseline::kRoutines),
                         [](const auto& build) { return build.index == 0 ? "best" : "baseline"; });

TEST_P(Wide, Samples) {
  expectSame(GetParam()->sample, rl_general_sample, [&] { return sampleOperands(); });
}

// A lane that takes the nearest texel also reads the four taps of a neighbour's linear filter.
TEST_P(Wide, ATapWithoutWeightStaysInsideAnImageOfOneRow) {
  const ImageLayout layout = *layOutImage(VK_FORMAT_R32G32_SFLOAT, {kMaxImageSide, 1, 1});
  const Pages pages = *Pages::map(2 * layout.size);
  ASSERT_EQ(mprotect(pages.data() + layout.size * 3 / 2, layout.size / 2, PROT_NONE), 0);
  const ImageDescriptor image = *describeImage(layout, reinterpret_cast<uint64_t>(pages.data()));
  const SamplerDescriptor sampler = describeSampler({.minify = Filter::Linear});
  const uint32_t options = std::bit_cast<uint32_t>(shaderlib::SampleOptions{k2D, 0, 0});
  Calls<const ImageDescriptor*, const SamplerDescriptor*, uint32_t, uint32_t, float, float, float, float,
        float, float>
      calls;
  for (uint32_t lane = 0; lane < kWideLanes; ++lane)
    calls[lane] = {&image, &sampler, options, 0, 0.75f, -1e-10f, 0, 0, float(lane % 2), 0};
  EXPECT_THAT(callWide(GetParam()->sample, calls, 255), testing::Each(wordsOf(0, 0, 0, 1)));
}

TEST_P(Wide, Gathers) {
  expectSame(GetParam()->gather, rl_general_gather, [&] { return sampleOperands(); });
}

TEST_P(Wide, SamplesByGradients) {
  expectSame(GetParam()->sampleGradient, rl_general_sample_gradient, [&] {
    return std::tuple_cat(sampleOperands(),
                          std::tuple{gradient(), gradient(), gradient(), gradient(), gradient(), gradient()});
  });
}

constexpr uint32_t kUsualFormats[] = {
    VK_FORMAT_R8_UNORM,           VK_FORMAT_R8G8_UNORM,          VK_FORMAT_R8G8B8A8_SRGB,
    VK_FORMAT_B8G8R8A8_UNORM,     VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_R32_SFLOAT,
    VK_FORMAT_R32G32B32A32_SFLOAT};

// These take a quicker way, which has further ones for the inside of a level and for magnification.
TEST_P(Wide, SamplesNeighboursInOneTexture) {
  for (uint32_t format : kUsualFormats) {
    TestImage texture(format, {48, 40, 1}, 5, 1);
    for (uint32_t round = 0; round < 400; ++round) {
      auto real = [&](float low, float high) { return std::uniform_real_distribution(low, high)(random_); };
      auto mode = [&] { return random_() % 2 ? kRepeat : kClampToEdge; };
      const ImageDescriptor image = texture.view(
          {.range = {.levels = round % 4 ? 5u : 1u}, .swizzle = {round % 5 ? kSwizzleR : kSwizzleA}});
      const SamplerDescriptor sampler = describeSampler({.magnify = Filter::Linear,
                                                         .minify = Filter::Linear,
                                                         .mipmap = Filter(random_() % 2),
                                                         .addressMode = {mode(), mode()},
                                                         .lodBias = round % 3 ? 0 : real(-1, 1),
                                                         .minLod = round % 7 ? 0 : real(0, 2),
                                                         .maxAnisotropy = random_() % 2 ? 1.0f : 16.0f});
      const float x = real(-0.2, 1.2), y = real(-0.2, 1.2), step = std::exp2(real(-8, -2));
      Calls<const ImageDescriptor*, const SamplerDescriptor*, uint32_t, uint32_t, float, float, float, float,
            float, float, float, float, float, float, float, float>
          calls;
      for (uint32_t lane = 0; lane < kWideLanes; ++lane)
        calls[lane] = {&image,
                       &sampler,
                       k2D,
                       0,
                       x + lane % 4 * step,
                       y + (lane >> 2) * step,
                       0,
                       0,
                       round % 11 ? 0 : real(0, 1),
                       0,
                       real(0.9, 1.1) * step,
                       0,
                       0,
                       step / 8,
                       real(0.3, 1) * step,
                       0};
      const uint32_t lanes = round % 2 ? 255 : random_() % 256;
      std::array results = callWide(GetParam()->sampleGradient, calls, lanes);
      for (uint32_t lane = 0; lane < kWideLanes; ++lane)
        if (lanes >> lane & 1)
          ASSERT_EQ(results[lane], std::bit_cast<Words>(std::apply(rl_general_sample_gradient, calls[lane])))
              << "format " << format << ", round " << round << ", lane " << lane;
    }
  }
}

TEST_P(Wide, GathersNeighboursInOneTexture) {
  for (uint32_t format : kUsualFormats) {
    TestImage texture(format, {48, 40, 1}, 2, 1);
    for (uint32_t round = 0; round < 200; ++round) {
      auto real = [&] { return std::uniform_real_distribution(-0.2f, 1.2f)(random_); };
      auto mode = [&] { return random_() % 2 ? kRepeat : kClampToEdge; };
      const ImageDescriptor image = texture.view({.swizzle = {round % 5 ? kSwizzleR : kSwizzleA}});
      const SamplerDescriptor sampler =
          describeSampler({.magnify = Filter(random_() % 2), .addressMode = {mode(), mode()}});
      const uint32_t options = std::bit_cast<uint32_t>(shaderlib::SampleOptions{k2D, 0, round % 4});
      const float x = real(), y = real();
      Calls<const ImageDescriptor*, const SamplerDescriptor*, uint32_t, uint32_t, float, float, float, float,
            float, float>
          calls;
      for (uint32_t lane = 0; lane < kWideLanes; ++lane)
        calls[lane] = {&image, &sampler, options, 0, x + lane / 48.0f, y + real() / 40, 0, 0, 0, 0};
      const std::array results = callWide(GetParam()->gather, calls, 255);
      for (uint32_t lane = 0; lane < kWideLanes; ++lane)
        ASSERT_EQ(results[lane], std::bit_cast<Words>(std::apply(rl_general_gather, calls[lane])))
            << "format " << format << ", round " << round << ", lane " << lane;
    }
  }
}

TEST_P(Wide, Fetches) {
  expectSame(GetParam()->fetch, rl_general_fetch, [&] {
    const ImageDescriptor& image = anyCase().image;
    return std::tuple{&image,
                      coordinate(image.width),
                      coordinate(image.height),
                      coordinate(image.depth - (image.depth != 0)),
                      coordinate(image.layers / 2),
                      coordinate(image.levels / 2)};
  });
}

TEST_P(Wide, WritesRowsAndSingleTexels) {
  for (const ReferenceFormat& format : referenceFormats()) {
    for (uint32_t lanes : {255u, 0x6du}) {
      for (uint32_t step : {1, 2}) {
        TestImage image(format.number, {12, 2, 1}), expected = image;
        const ImageDescriptor view = image.view(), oracle = expected.view();
        auto value = [&] { return std::bit_cast<uint32_t>(gradient() + 0.001f * float(random_() % 9)); };
        Calls<const ImageDescriptor*, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t,
              uint32_t>
            calls;
        for (uint32_t lane = 0; lane < kWideLanes; ++lane) {
          calls[lane] = {&oracle, 1 + step * lane, 1, 0, 0, value(), value(), value(), value()};
          if (lanes >> lane & 1) std::apply(rl_general_write, calls[lane]);
          std::get<0>(calls[lane]) = &view;
        }
        callWide(GetParam()->write, calls, lanes);
        ASSERT_EQ(image.bytes, expected.bytes) << format.name;
      }
    }
  }
}

}  // namespace
}  // namespace rl::test
