// Conversion of texels, and access without a sampler.
#include <gmock/gmock.h>

#include <climits>
#include <cstring>

#include "scenario.h"

namespace rl::test {
namespace {

using namespace abi;
using testing::DoubleNear;
using testing::Pointwise;

Words read(const ImageDescriptor& image, uint32_t declared, int x, int y = 0, int z = 0,
           ImageShape shape = k2D) {
  Words words{9, 9, 9, 9};
  rl_image_read(&image, shape, declared, x, y, z, words.data());
  return words;
}

void write(const ImageDescriptor& image, uint32_t declared, const Words& words, int x = 0, int y = 0,
           int z = 0, ImageShape shape = k2D) {
  rl_image_write(&image, shape, declared, x, y, z, words[0], words[1], words[2], words[3]);
}

// Any bits, infinities and NaNs included.
TestImage noise(const ReferenceFormat& format) {
  TestImage image(format.number, {4096, 1, 1});
  std::mt19937 random(5);
  std::ranges::generate(image.bytes, [&] { return static_cast<std::byte>(random()); });
  std::memset(image.at(0), 0, format.size);
  std::memset(image.at(1), 255, format.size);
  return image;
}

Color stored(uint32_t format, const Words& words) {
  TestImage image(format, {1, 1, 1});
  write(image.view(), format, words);
  return image.color(0);
}

TEST(Formats, TheTableHoldsExactlyTheTestedFormats) {
  constexpr size_t kCompressed = 16, kOf64Bits = 2;
  size_t known = 0;
  for (uint32_t first : {0u, uint32_t{VK_FORMAT_A4R4G4B4_UNORM_PACK16} - 500})
    for (uint32_t format = first; format < first + 1000; ++format) known += formatInfo(format).has_value();
  EXPECT_EQ(known, referenceFormats().size() + kCompressed + kOf64Bits);
  EXPECT_FALSE(formatInfo(VK_FORMAT_MAX_ENUM));
  for (const ReferenceFormat& format : referenceFormats()) {
    FormatInfo info = formatInfo(format.number).value();
    EXPECT_EQ(info.texelSize, format.size) << format.name;
    EXPECT_EQ(info.linearFilter, !format.isInteger()) << format.name;
    EXPECT_EQ(info.atomics, format.name.starts_with("R32_")) << format.name;
  }
}

TEST(Formats, EveryPathDecodesAsSpecified) {
  for (const ReferenceFormat& format : referenceFormats()) {
    TestImage image = noise(format);
    ImageDescriptor view = image.view();
    double tolerance = format.kind == "SRGB" ? 1.5e-4 : format.kind.ends_with("NORM") ? 1.2e-7 : 0;
    for (int x = 0; x < 4096; ++x) {
      Words words = read(view, format.number, x);
      ASSERT_EQ(read(view, 0, x), words) << format.name;
      ASSERT_EQ(fetch(view, x), words) << format.name;
      Color got = format.colorOf(words), exact = image.color(x);
      for (int i = 0; i < 4; ++i) {
        bool end = exact[i] == 0 || std::abs(exact[i]) == 1;
        ASSERT_THAT(got[i], testing::NanSensitiveDoubleNear(exact[i], end ? 0 : tolerance)) << format.name;
      }
    }
  }
}

TEST(Formats, WritingWhatWasReadKeepsTheValue) {
  for (const ReferenceFormat& format : referenceFormats()) {
    TestImage source = noise(format), target(format.number, {4096, 1, 1});
    ImageDescriptor from = source.view(), to = target.view();
    for (int x = 0; x < 4096; ++x) {
      write(to, x % 2 != 0 ? format.number : 0, read(from, 0, x), x);
      // A float has no bit to spare for a code of 24 bits.
      double tolerance = format.bits[0] == 24 ? 0x1.1p-24 : 0;
      ASSERT_THAT(target.color(x), Pointwise(testing::NanSensitiveDoubleNear(tolerance), source.color(x)))
          << format.name;
    }
  }
}

TEST(Formats, WritesRoundToTheNearestCode) {
  std::mt19937 random(7);
  for (const ReferenceFormat& format : referenceFormats()) {
    if (format.isInteger() || format.bits[0] >= 24) continue;
    TestImage image(format.number, {1, 1, 1});
    ImageDescriptor view = image.view();
    for (int i = 0; i < 2000; ++i) {
      float value = std::ldexp(std::uniform_real_distribution<float>(0, 1)(random), i % 2 != 0 ? 0 : -i % 24);
      write(view, format.number, wordsOf(value, 0, 0, 0));
      double error = std::abs(image.color(0)[0] - value);
      uint64_t texel = 0;
      std::memcpy(&texel, image.at(0), format.size);
      for (uint64_t neighbour : {texel + (1ull << format.shift[0]), texel - (1ull << format.shift[0])}) {
        double other = format.decode(reinterpret_cast<std::byte*>(&neighbour))[0];
        // sRGB rounds after its curve, not before.
        ASSERT_FALSE(std::abs(other - value) * (format.kind == "SRGB" ? 1.05 : 1) < error)
            << format.name << " of " << value;
      }
    }
  }
}

TEST(Formats, ValuesOutOfRangeSaturate) {
  Words wild = wordsOf(-7, 1e9f, NAN, INFINITY);
  EXPECT_EQ(stored(VK_FORMAT_R8G8B8A8_UNORM, wild), (Color{0, 1, 0, 1}));
  EXPECT_EQ(stored(VK_FORMAT_B8G8R8A8_SRGB, wild), (Color{0, 1, 0, 1}));
  EXPECT_EQ(stored(VK_FORMAT_R16G16B16A16_SNORM, wild), (Color{-1, 1, 0, 1}));
  EXPECT_EQ(stored(VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, wild), (Color{0, 65408, 0, 1}));
  EXPECT_EQ(stored(VK_FORMAT_B10G11R11_UFLOAT_PACK32, wordsOf(-7, 1e9f, INFINITY, 0)),
            (Color{0, 65024, INFINITY, 1}));
  EXPECT_EQ(stored(VK_FORMAT_R16G16B16A16_SFLOAT, wordsOf(65519, -65520, 2049, 2051)),
            (Color{65504, -INFINITY, 2048, 2052}));
}

TEST(Access, EachShapeFindsItsTexel) {
  constexpr uint32_t kFormat = VK_FORMAT_R16G16_UINT;
  TestImage rows(kFormat, {9, 1, 1}, 2, 4), layers(kFormat, {8, 8, 1}, 3, 12), volume(kFormat, {8, 4, 6}, 2);
  auto colorOf = [&](const Words& words) { return rows.format.colorOf(words); };
  EXPECT_EQ(colorOf(read(rows.view(), kFormat, 7, 3, 0, k1DArray)), rows.color(7, 0, 0, 3));
  EXPECT_EQ(colorOf(read(layers.view(), kFormat, 7, 2, 11, kCubeArray)), layers.color(7, 2, 0, 11));
  EXPECT_EQ(colorOf(read(volume.view({k3D}), kFormat, 7, 2, 5, k3D)), volume.color(7, 2, 5));
  EXPECT_EQ(colorOf(fetch(volume.view({k3D}), 3, 1, 2, 1, k3D)), volume.color(3, 1, 2, 0, 1));
  EXPECT_EQ(colorOf(fetch(layers.view({k2DArray, 0, {1, 2, 4, 3}}), 1, 1, 2, 1, k2DArray)),
            layers.color(1, 1, 0, 6, 2));
  EXPECT_EQ(colorOf(fetch(volume.view({k2DArray, 0, {1, 1, 1, 2}}), 3, 1, 1, 0, k2DArray)),
            volume.color(3, 1, 2, 0, 1));

  ImageDescriptor view = layers.view();
  EXPECT_EQ(rl_image_texel_address(&view, k2DArray, 3, 4, 5, 4, nullptr), layers.at(3, 4, 0, 5));
  ImageDescriptor buffer = *describeTexelBuffer(kFormat, reinterpret_cast<uint64_t>(rows.at(2)), 23);
  EXPECT_EQ(rl_image_size(&buffer, k1D, 0, 0), 5);
  EXPECT_EQ(colorOf(fetch(buffer, 4, 0, 0, 0, k1D)), rows.color(6));
}

TEST(Access, SizesFollowShapeAndLevel) {
  auto size = [](const ImageDescriptor& image, ImageShape shape, int level) {
    return ImageExtent{rl_image_size(&image, shape, level, 0), rl_image_size(&image, shape, level, 1),
                       rl_image_size(&image, shape, level, 2)};
  };
  ImageDescriptor layers = TestImage(VK_FORMAT_R8_UNORM, {20, 3, 1}, 5, 12).view();
  EXPECT_EQ(size(layers, k2DArray, 2), (ImageExtent{5, 1, 12}));
  EXPECT_EQ(size(layers, kCubeArray, 0)[2], 2);
  EXPECT_EQ(size(layers, k1DArray, 0)[1], 12);
  EXPECT_EQ(rl_image_levels(&layers), 5);
  EXPECT_EQ(size(TestImage(VK_FORMAT_R8_UNORM, {4, 6, 9}, 2).view({k3D}), k3D, 1), (ImageExtent{2, 3, 4}));
  EXPECT_EQ(size({}, k3D, 1), ImageExtent{});
}

TEST(Access, NothingHappensOutsideAnImage) {
  constexpr uint32_t kFormat = VK_FORMAT_R8G8B8A8_UNORM;
  TestImage image(kFormat, {4, 3, 1}, 2, 4);
  std::vector<std::byte> before = image.bytes;
  auto expectOutside = [](const ImageDescriptor& view, int x, int y, int z) {
    for (uint32_t declared : {kFormat, 0u}) {
      EXPECT_EQ(read(view, declared, x, y, z, k2DArray), Words{});
      write(view, declared, {}, x, y, z, k2DArray);
    }
    EXPECT_EQ(fetch(view, x, y, z, 0, k2DArray), Words{});
    EXPECT_EQ(rl_image_texel_address(&view, k2DArray, x, y, z, 4, &x), &x);
  };
  ImageDescriptor view = image.view({k2DArray, 0, {0, 1, 1, 2}});
  for (auto [x, y, z] : {ImageOffset{4, 0, 0},
                         {0, 3, 0},
                         {0, 0, 2},
                         {-1, 1, 0},
                         {0, -1, 1},
                         {0, 0, -1},
                         {INT_MIN, 0, 0},
                         {0, 1 << 30, 0},
                         {0, 0, INT_MAX}})
    expectOutside(view, x, y, z);
  expectOutside({}, 0, 0, 0);
  for (int level : {-1, 1, 32, INT_MAX}) EXPECT_EQ(fetch(view, 0, 0, 0, level), Words{});
  EXPECT_EQ(image.bytes, before);
}

TEST(Access, AbsentAlphaIsOneOutsideAnImageToo) {
  TestImage floats(VK_FORMAT_R32G32_SFLOAT, {2, 1, 1}), integers(VK_FORMAT_R8_UINT, {2, 1, 1});
  for (uint32_t declared : {uint32_t{VK_FORMAT_R32G32_SFLOAT}, 0u})
    EXPECT_EQ(read(floats.view(), declared, 2), wordsOf(0, 0, 0, 1));
  EXPECT_EQ(fetch(integers.view(), 0, 0, 0, 1), (Words{0, 0, 0, 1}));
  EXPECT_EQ(fetch(integers.view({.swizzle = {kSwizzleA, kSwizzleR}}), -1), (Words{1, 0, 0, 1}));
}

TEST(Access, TheViewsFormatOverridesTheDeclaredOne) {
  TestImage image(VK_FORMAT_B8G8R8A8_UNORM, {2, 1, 1});
  Color neighbour = image.color(1);
  for (uint32_t declared : {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_MAX_ENUM}) {
    write(image.view(), declared, wordsOf(1, 0.2f, 0, 1));
    EXPECT_THAT(image.color(0), Pointwise(DoubleNear(1e-9), Color{1, 0.2, 0, 1}));
    EXPECT_EQ(image.color(1), neighbour);
  }
  ImageDescriptor narrow = TestImage(VK_FORMAT_R8_UINT, {2, 1, 1}).view();
  EXPECT_EQ(rl_image_texel_address(&narrow, k2D, 1, 0, 0, 4, nullptr), nullptr);
}

TEST(Access, FetchesSwizzle) {
  std::array swizzle{kSwizzleA, kSwizzleOne, kSwizzleIdentity, kSwizzleZero};
  for (uint32_t format : {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SINT}) {
    TestImage image(format, {1, 1, 1});
    EXPECT_THAT(image.format.colorOf(fetch(image.view({.swizzle = swizzle}), 0)),
                Pointwise(DoubleNear(1e-7), Color{image.color(0)[3], 1, image.color(0)[2], 0}));
  }
}

}  // namespace
}  // namespace rl::test
