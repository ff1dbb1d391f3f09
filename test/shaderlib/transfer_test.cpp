// Layouts, views, and the host's copies, clears and blits.
#include <gmock/gmock.h>

#include <cstring>

#include "device/host_transfers.h"
#include "reference_sampler.h"
#include "support/worker_pool.h"

namespace rl::test {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;

constexpr uint32_t kBytes = VK_FORMAT_R8G8B8A8_UNORM;
constexpr uint32_t kFloats = VK_FORMAT_R32G32B32A32_SFLOAT;

template <class Visit>
void forEachTexel(ImageExtent extent, Visit visit) {
  for (int z = 0; z < static_cast<int>(extent[2]); ++z)
    for (int y = 0; y < static_cast<int>(extent[1]); ++y)
      for (int x = 0; x < static_cast<int>(extent[0]); ++x) visit(x, y, z);
}

MemoryRange rangeOf(TestImage& image) { return {image.placed().address, image.layout.size}; }

TEST(Layout, LevelsFollowOneAnotherInEachLayer) {
  ImageLayout layout = *layOutImage(kBytes, {5, 2, 1}, 3, 2);
  EXPECT_EQ(layout.level(0).rowPitch, 20);
  EXPECT_EQ(layout.level(1).offset, 40);
  EXPECT_EQ(layout.level(1).extent, (ImageExtent{2, 1, 1}));
  EXPECT_EQ(layout.level(2).offset, 48);
  EXPECT_EQ(layout.layerPitch, 52);
  EXPECT_EQ(layout.size, 104);
}

TEST(Layout, BadImagesAndViewsAreRefusedByName) {
  EXPECT_THAT(refusal(layOutImage(VK_FORMAT_UNDEFINED, {1, 1, 1})), HasSubstr("format 0"));
  EXPECT_THAT(refusal(layOutImage(kBytes, {4, 0, 1})), HasSubstr("no texels"));
  EXPECT_THAT(refusal(layOutImage(kBytes, {~0u, ~0u, ~0u})), HasSubstr("limit is 16384"));
  EXPECT_THAT(refusal(layOutImage(kBytes, {7, 7, 1}, 4)), HasSubstr("4 levels"));
  EXPECT_THAT(refusal(layOutImage(kBytes, {1, 1, 1}, 1, 5000)), HasSubstr("5000 layers"));
  EXPECT_THAT(refusal(layOutImage(kBytes, {2, 2, 2}, 1, 2)), HasSubstr("volume"));
  EXPECT_THAT(refusal(layOutImage(kFloats, {16384, 16384, 1})), HasSubstr("4294967296 bytes"));
  EXPECT_TRUE(layOutImage(kBytes, {16384, 16384, 1}, 15));

  ImageLayout layout = *layOutImage(kBytes, {8, 8, 1}, 2, 3);
  EXPECT_THAT(refusal(describeImage(layout, 0, {.range = {2}})), HasSubstr("no level 2"));
  EXPECT_THAT(refusal(describeImage(layout, 0, {.range = {0, 1, 2, 2}})), HasSubstr("3 layers"));
  EXPECT_THAT(refusal(describeImage(layout, 0, {.format = kFloats})), HasSubstr("cannot be viewed"));
  EXPECT_THAT(refusal(describeImage(layout, 2)), HasSubstr("not aligned"));
  EXPECT_THAT(refusal(describeTexelBuffer(kBytes, 0, 1ull << 40)), HasSubstr("limit"));
}

TEST(Copy, BuffersKeepTheirPitch) {
  HostTransfers transfers;
  TestImage source(kBytes, {64, 1, 1}, 1, 1, 2), image(kBytes, {8, 8, 1}, 2, 4), expected = image;
  ImageRegion region{.level = 1, .firstLayer = 1, .layers = 2, .offset = {1, 2, 0}, .extent = {3, 2, 1}};
  TestImage back(kBytes, {64, 1, 1}, 1, 1, 3), expectedBack = back;
  forEachTexel({3, 2, 2}, [&](int x, int y, int layer) {
    std::memcpy(expected.at(1 + x, 2 + y, 0, 1 + layer, 1), source.at((layer * 4 + y) * 5 + x), 4);
    std::memcpy(expectedBack.at((layer * 2 + y) * 3 + x), source.at((layer * 4 + y) * 5 + x), 4);
  });
  ASSERT_TRUE(copyBufferToImage(transfers, rangeOf(source), {5, 4}, image.placed(), region));
  EXPECT_EQ(image.bytes, expected.bytes);
  ASSERT_TRUE(copyImageToBuffer(transfers, image.placed(), region, rangeOf(back), {}));
  EXPECT_EQ(back.bytes, expectedBack.bytes);
}

TEST(Copy, ABufferMustHoldTheLastTexel) {
  HostTransfers transfers;
  TestImage buffer(kBytes, {64, 1, 1}), image(kBytes, {3, 2, 1}, 1, 2);
  const ImageRegion region{.layers = 2, .extent = {3, 2, 1}};
  auto fits = [&](uint64_t size, BufferPitch pitch) {
    const MemoryRange range{buffer.placed().address, size};
    const bool reads = bool(copyBufferToImage(transfers, range, pitch, image.placed(), region));
    EXPECT_EQ(bool(copyImageToBuffer(transfers, image.placed(), region, range, pitch)), reads);
    return reads;
  };
  constexpr uint64_t kNeeded = ((4 + 1) * 5 + 3) * 4;
  EXPECT_TRUE(fits(kNeeded, {5, 4}));
  EXPECT_FALSE(fits(kNeeded - 1, {5, 4}));
  EXPECT_FALSE(fits(256, {1u << 31, 1u << 31}));
}

TEST(Copy, SlicesOfAVolumeBecomeLayers) {
  HostTransfers transfers;
  TestImage volume(VK_FORMAT_R32_UINT, {4, 4, 5}, 1, 1, 2), layers(kBytes, {6, 6, 1}, 2, 4),
      expected = layers;
  forEachTexel({2, 3, 3}, [&](int x, int y, int z) {
    std::memcpy(expected.at(4 + x, y, 0, 1 + z), volume.at(x, 1 + y, 2 + z), 4);
  });
  ASSERT_TRUE(copyImage(transfers, volume.placed(), {0, 0, 1, {0, 1, 2}, {2, 3, 3}}, layers.placed(),
                        {0, 1, 3, {4, 0, 0}, {2, 3, 1}}));
  EXPECT_EQ(layers.bytes, expected.bytes);
}

TEST(Copy, BadRegionsChangeNothing) {
  HostTransfers transfers;
  TestImage source(kBytes, {4, 4, 1}, 1, 1, 2), target(kBytes, {4, 4, 1}), before = target;
  ImageRegion whole{.extent = {4, 4, 1}};
  for (ImageRegion region : {ImageRegion{0, 0, 1, {1, 0, 0}, {4, 4, 1}},
                             {0, 0, 1, {0, -1, 0}, {4, 4, 1}},
                             {1, 0, 1, {}, {1, 1, 1}},
                             {0, 0, 2, {}, {4, 4, 1}},
                             {0, 0, 1, {2, 0, 0}, {~0u, 1, 1}}}) {
    EXPECT_FALSE(copyBufferToImage(transfers, rangeOf(source), {}, target.placed(), region));
    EXPECT_FALSE(copyImage(transfers, source.placed(), whole, target.placed(), region));
  }
  EXPECT_THAT(refusal(copyImage(transfers, source.placed(), whole, target.placed(), {.extent = {4, 3, 1}})),
              HasSubstr("differ"));
  EXPECT_FALSE(clearImage(transfers, target.placed(), {0, 2}, {}));
  EXPECT_FALSE(blitImage(source.host(), {0, 0, 1, {{{}, {4, 4, 1}}}}, target.host(),
                         {0, 0, 1, {{{}, {5, 4, 1}}}}, Filter::Linear));
  EXPECT_EQ(target.bytes, before.bytes);
}

TEST(Clear, FillsItsRangeAndNoMore) {
  HostTransfers transfers;
  for (const ReferenceFormat& format : referenceFormats()) {
    TestImage image(format.number, {9, 5, 1}, 4, 4), before = image;
    ASSERT_TRUE(clearImage(transfers, image.placed(), {1, 2, 2},
                           format.isInteger() ? Words{1, 0, 1, 1} : wordsOf(1, 0, 1, 1)));
    Color cleared{1, 0, format.bits[2] != 0 ? 1.0 : 0.0, 1};
    for (uint32_t level = 0; level < 4; ++level) {
      auto [width, height, depth] = image.layout.level(level).extent;
      forEachTexel({width, height, 4}, [&](int x, int y, int layer) {
        bool inside = layer >= 2 && (level == 1 || level == 2);
        ASSERT_EQ(image.color(x, y, 0, layer, level), inside ? cleared : before.color(x, y, 0, layer, level))
            << format.name;
      });
    }
  }
}

TEST(Clear, ReachesTheEndOfALargeImage) {
  HostTransfers transfers;
  TestImage image(VK_FORMAT_R32G32B32_UINT, {101, 33, 1}, 1, 2), before = image;
  ASSERT_TRUE(clearImage(transfers, image.placed(), {0, 1, 0, 1}, {5, 6, 7, 8}));
  forEachTexel({101, 33, 2}, [&](int x, int y, int layer) {
    ASSERT_EQ(image.color(x, y, 0, layer), (layer == 0 ? Color{5, 6, 7, 1} : before.color(x, y, 0, 1)));
  });
}

TEST(Blit, HalvingAveragesLinearValues) {
  TestImage image(VK_FORMAT_R8G8B8A8_SRGB, {8, 4, 1}, 2, 2);
  ASSERT_TRUE(blitImage(image.host(), {0, 0, 2, {{{}, {8, 4, 1}}}}, image.host(),
                        {1, 0, 2, {{{}, {4, 2, 1}}}}, Filter::Linear));
  forEachTexel({4, 2, 2}, [&](int x, int y, int layer) {
    Color mean{};
    forEachTexel({2, 2, 4},
                 [&](int i, int j, int c) { mean[c] += image.color(2 * x + i, 2 * y + j, 0, layer)[c] / 4; });
    EXPECT_THAT(image.color(x, y, 0, layer, 1), Pointwise(DoubleNear(0.0046), mean));
  });
}

TEST(Blit, ScalesMirrorsAndConverts) {
  for (Filter filter : {Filter::Nearest, Filter::Linear}) {
    TestImage source(VK_FORMAT_R5G6B5_UNORM_PACK16, {7, 5, 3}), target(kFloats, {10, 4, 4}), before = target;
    ASSERT_TRUE(blitImage(source.host(), {0, 0, 1, {{{7, 1, 0}, {0, 4, 3}}}}, target.host(),
                          {0, 0, 1, {{{1, 4, 0}, {9, 0, 4}}}}, filter));
    ReferenceSampler reference(
        source, {abi::k3D},
        {.magnify = filter, .addressMode = {abi::kClampToEdge, abi::kClampToEdge, abi::kClampToEdge}});
    forEachTexel({10, 4, 4}, [&](int x, int y, int z) {
      SampleRequest at{{1 - (x - 0.5f) / 8, (4 - (y + 0.5f) * 0.75f) / 5, (z + 0.5f) / 4}};
      EXPECT_THAT(
          target.color(x, y, z),
          Pointwise(DoubleNear(1e-5), x == 0 || x == 9 ? before.color(x, y, z) : reference.sample(at)));
    });
  }
}

TEST(Blit, LargeOnesAreCutIntoTasksWithNoSeam) {
  WorkerPool workers(3);
  TestImage source(kBytes, {300, 50, 1}), target(VK_FORMAT_R16G16B16A16_UNORM, {600, 80, 1}), before = target;
  ASSERT_TRUE(blitImage(source.host(), {.corners = {{{}, {300, 50, 1}}}}, target.host(),
                        {.corners = {{{3, 1, 0}, {598, 80, 1}}}}, Filter::Linear, &workers));
  ReferenceSampler reference(
      source, {}, {.magnify = Filter::Linear, .addressMode = {abi::kClampToEdge, abi::kClampToEdge}});
  forEachTexel({600, 80, 1}, [&](int x, int y, int) {
    bool inside = x >= 3 && x < 598 && y >= 1;
    ASSERT_THAT(target.color(x, y),
                Pointwise(DoubleNear(4e-4), inside ? reference.sample({{(x - 2.5f) / 595, (y - 0.5f) / 79}})
                                                   : before.color(x, y)));
  });
}

TEST(Blit, RowsThatAreNotScaledAreStillConvertedAndMirrored) {
  TestImage source(kBytes, {530, 3, 1}), target(VK_FORMAT_B8G8R8A8_UNORM, {530, 6, 1}, 1, 1, 2),
      before = target;
  ASSERT_TRUE(blitImage(source.host(), {.corners = {{{7, 3, 0}, {530, 0, 1}}}}, target.host(),
                        {.corners = {{{2, 0, 0}, {525, 6, 1}}}}, Filter::Nearest));
  forEachTexel({530, 6, 1}, [&](int x, int y, int) {
    ASSERT_EQ(target.color(x, y), x >= 2 && x < 525 ? source.color(x + 5, 2 - y / 2) : before.color(x, y));
  });
}

TEST(Blit, ClampsIntegersThatDoNotFit) {
  auto blitted = [](uint32_t from, uint32_t to, const Words& words) {
    TestImage source(from, {1, 1, 1}), target(to, {1, 1, 1});
    std::memcpy(source.at(0), words.data(), sizeof words);
    BlitRegion whole{.corners = {{{}, {1, 1, 1}}}};
    EXPECT_TRUE(blitImage(source.host(), whole, target.host(), whole, Filter::Nearest));
    return target.color(0);
  };
  EXPECT_EQ(blitted(VK_FORMAT_R32G32B32A32_UINT, VK_FORMAT_A2B10G10R10_UINT_PACK32, {1024, 7, ~0u, 4}),
            (Color{1023, 7, 1023, 3}));
  EXPECT_EQ(blitted(VK_FORMAT_R32G32B32A32_SINT, VK_FORMAT_R8G8B8A8_SINT, {128, -129u, -5u, 1u << 31}),
            (Color{127, -128, -5, -128}));
}

TEST(Blit, OneOfEqualSizesAndFormatsIsACopy) {
  TestImage source(VK_FORMAT_R16G16_SINT, {5, 3, 1}, 1, 1, 2), target(VK_FORMAT_R16G16_SINT, {5, 3, 1});
  BlitRegion whole{0, 0, 1, {{{5, 0, 0}, {0, 3, 1}}}};
  ASSERT_TRUE(blitImage(source.host(), whole, target.host(), whole, Filter::Nearest));
  EXPECT_EQ(target.bytes, source.bytes);
}

}  // namespace
}  // namespace rl::test
