// Copies, clears and resolves of multisampled images.
#include <gmock/gmock.h>

#include <cstring>

#include "device/device.h"
#include "runtime/settings.h"
#include "test_image.h"

namespace rl::test {
namespace {

using testing::HasSubstr;

// Random samples, which a test reads as the layers `4 * layer + sample`.
struct Samples : TestImage {
  Samples(uint32_t format, ImageExtent extent, uint32_t layers = 1, uint32_t seed = 2)
      : TestImage(format, extent, 1, 4 * layers, seed),
        image{*layOutImage(format, extent, 1, layers, 4), placed().address} {}

  DeviceImage image;
};

// Half of the step between two values of a channel, and a little for the arithmetic.
double toleranceOf(const ReferenceFormat& format, int channel) {
  if (format.kind == "SRGB") return 0.0046;
  if (format.isFloat()) return format.bits[0] == 32 ? 1e-6 : format.kind == "SFLOAT" ? 1e-3 : 1.0 / 32;
  if (format.bits[channel] == 0) return 0;
  return 1e-6 + 0.5 / (std::ldexp(1.0, format.bits[channel] - (format.kind == "SNORM")) - 1);
}

class Multisample : public testing::Test {
 protected:
  Status resolveAll(const Samples& source, TestImage& target, ResolveMode mode) {
    const ImageRegion whole{.extent = source.layout.extent};
    return resolveImage(*device_, source.image, whole, target.placed(), whole, mode);
  }

  std::unique_ptr<Device> device_ = openDevice({.threads = 3}).value();
};

TEST_F(Multisample, TheAverageOfEveryFormatIsThatOfItsLinearValues) {
  constexpr int kWidth = 19;
  for (const ReferenceFormat& format : referenceFormats()) {
    if (!formatInfo(format.number)->sampled) continue;
    Samples source(format.number, {kWidth, 1, 1});
    TestImage target(format.number, {kWidth, 1, 1});
    ASSERT_TRUE(resolveAll(source, target, ResolveMode::Average));
    for (int x = 0; x < kWidth; ++x)
      for (int channel = 0; channel < 4; ++channel) {
        double mean = 0;
        for (uint32_t i = 0; i < 4; ++i)
          mean += source.color(x, 0, 0, format.isInteger() ? 0 : i)[channel] / 4;
        ASSERT_NEAR(target.color(x)[channel], mean, format.isInteger() ? 0 : toleranceOf(format, channel))
            << format.name << " at " << x;
      }
  }
}

TEST_F(Multisample, AResolveKeepsToItsRegion) {
  Samples source(VK_FORMAT_R16G16_UNORM, {530, 40, 1}, 3);
  TestImage target(VK_FORMAT_R16G16_UNORM, {530, 40, 1}, 1, 2), before = target;
  ASSERT_TRUE(resolveImage(*device_, source.image, {0, 1, 2, {2, 3, 0}, {523, 35, 1}}, target.placed(),
                           {0, 0, 2, {5, 1, 0}, {523, 35, 1}}, ResolveMode::Average));
  for (uint32_t layer = 0; layer < 2; ++layer)
    for (int y = 0; y < 40; ++y)
      for (int x = 0; x < 530; ++x) {
        const bool isInside = x >= 5 && x < 528 && y >= 1 && y < 36;
        double sum = 0;
        for (uint32_t i = 0; i < 4; ++i)
          sum += source.format.field(
              isInside ? source.at(x - 3, y + 2, 0, 4 * layer + 4 + i) : before.at(x, y, 0, layer), 1);
        ASSERT_NEAR(target.format.field(target.at(x, y, 0, layer), 1), sum / 4, 0.51) << x << ' ' << y;
      }
}

TEST_F(Multisample, DepthAndStencilKeepOneSampleExactly) {
  for (uint32_t format :
       {VK_FORMAT_D16_UNORM, VK_FORMAT_X8_D24_UNORM_PACK32, VK_FORMAT_D32_SFLOAT, VK_FORMAT_S8_UINT})
    for (ResolveMode mode : {ResolveMode::SampleZero, ResolveMode::Min, ResolveMode::Max}) {
      Samples source(format, {21, 1, 1});
      for (size_t top = 3; source.format.size == 4 && top < source.bytes.size(); top += 4)
        source.bytes[top] &= std::byte(format == VK_FORMAT_D32_SFLOAT ? 0x7f : 0);  // as drawing leaves them
      TestImage target(format, {21, 1, 1});
      ASSERT_TRUE(resolveAll(source, target, mode));
      for (int x = 0; x < 21; ++x) {
        std::array<double, 4> samples{};
        for (uint32_t i = 0; i < 4; ++i) samples[i] = source.color(x, 0, 0, i)[0];
        const auto [least, greatest] = std::ranges::minmax(samples);
        ASSERT_EQ(target.color(x)[0], mode == ResolveMode::Min   ? least
                                      : mode == ResolveMode::Max ? greatest
                                                                 : samples[0]);
      }
    }
}

TEST_F(Multisample, CopiesAndClearsReachEverySample) {
  Samples source(VK_FORMAT_R32_UINT, {3, 2, 1}, 2), target(VK_FORMAT_R32_UINT, {3, 2, 1}, 4, 5);
  TestImage before = target;
  ASSERT_TRUE(clearImage(device_->transfers(), target.image, {0, 1, 1, 3}, {77}));
  ASSERT_TRUE(copyImage(device_->transfers(), source.image, {0, 0, 2, {2, 1, 0}, {1, 1, 1}}, target.image,
                        {0, 2, 2, {}, {1, 1, 1}}));
  for (uint32_t plane = 0; plane < 16; ++plane) {
    const double cleared = plane < 4 ? before.color(2, 1, 0, plane)[0] : 77;
    EXPECT_EQ(target.color(2, 1, 0, plane)[0], cleared);
    if (plane >= 8) EXPECT_EQ(target.color(0, 0, 0, plane), source.color(2, 1, 0, plane - 8));
  }
}

TEST_F(Multisample, WhatMakesNoSenseIsRefusedByName) {
  constexpr uint32_t kFormat = VK_FORMAT_R8G8B8A8_UNORM;
  EXPECT_THAT(refusal(layOutImage(kFormat, {4, 4, 1}, 1, 1, 8)), HasSubstr("8 samples"));
  EXPECT_THAT(refusal(layOutImage(kFormat, {4, 4, 1}, 2, 1, 4)), HasSubstr("one level"));
  EXPECT_THAT(refusal(layOutImage(kFormat, {16384, 16384, 1}, 1, 1, 4)), HasSubstr("the limit"));
  Samples source(kFormat, {4, 4, 1});
  TestImage same(kFormat, {4, 4, 1}), small(kFormat, {3, 4, 1}), narrow(VK_FORMAT_R8_UNORM, {4, 4, 1});
  EXPECT_THAT(refusal(resolveAll(source, small, ResolveMode::Average)), HasSubstr("leaves an image"));
  EXPECT_THAT(refusal(resolveAll(source, narrow, ResolveMode::Average)), HasSubstr("their format"));
  EXPECT_THAT(refusal(resolveAll(source, same, ResolveMode::Min)), HasSubstr("no least"));
  const ImageRegion whole{.extent = {4, 4, 1}};
  EXPECT_THAT(refusal(copyImage(device_->transfers(), source.image, whole, same.placed(), whole)),
              HasSubstr("their samples"));
  EXPECT_THAT(
      refusal(copyImageToBuffer(device_->transfers(), source.image, whole, {same.placed().address, 64}, {})),
      HasSubstr("multisampled"));
}

}  // namespace
}  // namespace rl::test
