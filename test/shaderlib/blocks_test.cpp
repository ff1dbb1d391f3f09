// BC1 to BC7.
#include <gmock/gmock.h>

#include <cstring>

#include "device/host_transfers.h"
#include "scenario.h"

namespace rl::test {
namespace {

using namespace abi;
using testing::DoubleNear;
using testing::Pointwise;

constexpr uint32_t kFloats = VK_FORMAT_R32G32B32A32_SFLOAT;

// Random blocks. Those of BC7 take each mode in turn, and then the reserved one.
struct BlockImage {
  BlockImage(uint32_t format, ImageExtent extent, uint32_t levels = 1, uint32_t layers = 1)
      : layout(*layOutImage(format, extent, levels, layers)), words(layout.size / 4) {
    std::ranges::generate(words, std::mt19937(1));
    if (format >= VK_FORMAT_BC7_UNORM_BLOCK)
      for (size_t i = 0; i < words.size(); i += 4) words[i] = (words[i] | 1) << i / 4 % 9;
  }

  HostImage host() { return {layout, reinterpret_cast<std::byte*>(words.data())}; }
  DeviceImage placed() { return {layout, hostAddress(words.data())}; }
  ImageDescriptor view(const ViewDescription& view = {}) {
    return *describeImage(layout, hostAddress(words.data()), view);
  }

  ImageLayout layout;
  std::vector<uint32_t> words;
};

Color colorOf(const Words& words) { return referenceFormat(kFloats).colorOf(words); }

// The formulas of the Data Format Specification for BC1 to BC5, in double precision.

Color colorAt(uint64_t block, int texel, bool mayHaveThreeColors) {
  uint32_t codes[] = {uint16_t(block), uint16_t(block >> 16)};
  uint32_t index = block >> (32 + 2 * texel) & 3;
  bool hasFour = !mayHaveThreeColors || codes[0] > codes[1];
  if (!hasFour && index == 3) return {};
  double second = index < 2 ? index : hasFour ? (index - 1) / 3.0 : 0.5;
  auto mix = [&](int shift, int mask) {
    return std::lerp(codes[0] >> shift & mask, codes[1] >> shift & mask, second) / mask;
  };
  return {mix(11, 31), mix(5, 63), mix(0, 31), 1};
}

double rampAt(uint64_t block, int texel, bool isSigned) {
  auto code = [&](int i) { return isSigned ? int{int8_t(block >> 8 * i)} : int{uint8_t(block >> 8 * i)}; };
  auto end = [&](int i) { return isSigned ? std::max(code(i) / 127.0, -1.0) : code(i) / 255.0; };
  int index = int(block >> (16 + 3 * texel) & 7);
  if (index < 2) return end(index);
  if (code(0) > code(1)) return ((8 - index) * end(0) + (index - 1) * end(1)) / 7;
  if (index < 6) return ((6 - index) * end(0) + (index - 1) * end(1)) / 5;
  return index == 7 ? 1 : -int{isSigned};
}

Color simpleTexel(uint32_t format, const uint32_t* words, int texel) {
  uint64_t block[2]{};
  std::memcpy(block, words, formatInfo(format)->texelSize);
  bool isSecondOfPair = format % 2 == 0;  // sRGB, or signed
  if (format >= VK_FORMAT_BC4_UNORM_BLOCK)
    return {rampAt(block[0], texel, isSecondOfPair),
            format >= VK_FORMAT_BC5_UNORM_BLOCK ? rampAt(block[1], texel, isSecondOfPair) : 0, 0, 1};
  bool isBc1 = format < VK_FORMAT_BC2_UNORM_BLOCK;
  Color color = colorAt(block[!isBc1], texel, isBc1);
  if (format < VK_FORMAT_BC1_RGBA_UNORM_BLOCK) color[3] = 1;
  if (!isBc1)
    color[3] = format < VK_FORMAT_BC3_UNORM_BLOCK ? double(block[0] >> 4 * texel & 15) / 15
                                                  : rampAt(block[0], texel, false);
  for (int i = 0; i < 3 && isSecondOfPair; ++i) color[i] = decodeSrgb(color[i]);
  return color;
}

TEST(Blocks, Bc1ToBc5FollowTheSpecification) {
  for (uint32_t format = VK_FORMAT_BC1_RGB_UNORM_BLOCK; format <= VK_FORMAT_BC5_SNORM_BLOCK; ++format) {
    BlockImage image(format, {2048, 4, 1});
    // Equal endpoints, and the two codes for -1.
    image.words[0] = 0x5a5a5a5a;
    image.words[4] = 0x12348081;
    ImageDescriptor view = image.view();
    double tolerance = formatInfo(format)->encoding == Encoding::Srgb ? 1.5e-4 : 1e-7;
    for (int i = 0; i < 2048 * 4; ++i) {
      int x = i / 4, y = i % 4;
      ASSERT_THAT(
          colorOf(fetch(view, x, y)),
          Pointwise(DoubleNear(tolerance),
                    simpleTexel(format, &image.words[x / 4 * image.layout.texelSize / 4], 4 * y + x % 4)))
          << "format " << format << " at " << x << ", " << y;
    }
  }
}

// These formats decode to exact bits. The hashes (FNV-1a, of the texels' floats row by row) are of what the
// lavapipe of Mesa 26.2.3 fetched from the same 4,096 blocks, which have every mode and partition.
TEST(Blocks, Bc6AndBc7AgreeWithAnotherDecoder) {
  for (auto [format, expected] :
       {std::pair<uint32_t, uint64_t>{VK_FORMAT_BC6H_UFLOAT_BLOCK, 0x55870ae5f132d9f6},
        {VK_FORMAT_BC6H_SFLOAT_BLOCK, 0x3e30f0cd822c861c},
        {VK_FORMAT_BC7_UNORM_BLOCK, 0x07be4abfb486e5fb}}) {
    BlockImage image(format, {256, 256, 1});
    ImageDescriptor view = image.view();
    uint64_t hash = 0xcbf29ce484222325;
    for (int i = 0; i < 256 * 256; ++i)
      for (uint8_t byte : std::bit_cast<std::array<uint8_t, 16>>(fetch(view, i % 256, i / 256)))
        hash = (hash ^ byte) * 0x100000001b3;
    EXPECT_EQ(hash, expected) << format;
  }
}

TEST(Blocks, Bc7InSrgbIsLinearizedButForAlpha) {
  // Mode 6, with both endpoints 0x80 in every channel.
  BlockImage image(VK_FORMAT_BC7_SRGB_BLOCK, {4, 4, 1});
  uint64_t low = 1 << 6;
  for (int field = 0; field < 8; ++field) low |= uint64_t{0x40} << (7 + 7 * field);
  image.words = {uint32_t(low), uint32_t(low >> 32), 0x12345678, 0x9abcdef0};
  EXPECT_THAT(colorOf(fetch(image.view(), 2, 3)),
              Pointwise(DoubleNear(1.5e-4), Color{0.21586, 0.21586, 0.21586, 128 / 255.0}));
}

// Blits decode in vector code, and sampling one invocation does not.
TEST(Blocks, SamplingGivesWhatADecodedCopyGives) {
  SamplerDescriptor sampler =
      describeSampler({Filter::Linear, Filter::Linear, Filter::Linear, {kRepeat, kMirroredRepeat}});
  std::mt19937 random(3);
  std::uniform_real_distribution<float> anywhere(-2, 4);
  for (uint32_t format = VK_FORMAT_BC1_RGB_UNORM_BLOCK; format <= VK_FORMAT_BC7_SRGB_BLOCK; ++format) {
    for (ImageShape shape : {k2DArray, k3D, kCube}) {
      ImageExtent extent{10, shape == kCube ? 10u : 7u, shape == k3D ? 3u : 1u};
      uint32_t layers = shape == k3D ? 1 : shape == kCube ? 6 : 2;
      BlockImage image(format, extent, 4, layers);
      TestImage decoded(kFloats, extent, 4, layers);
      for (uint32_t level = 0; level < 4; ++level) {
        BlitRegion whole{
            level, 0, layers, {{{}, std::bit_cast<ImageOffset>(image.layout.level(level).extent)}}};
        ASSERT_TRUE(blitImage(image.host(), whole, decoded.host(), whole, Filter::Nearest));
      }
      ImageDescriptor blocks = image.view({shape}), texels = decoded.view({shape});
      for (int i = 0; i < 100; ++i) {
        SampleRequest request{{anywhere(random), anywhere(random), anywhere(random)}, anywhere(random)};
        ASSERT_EQ(sample(blocks, sampler, shape, request), sample(texels, sampler, shape, request)) << format;
      }
    }
  }
}

TEST(Blocks, AViewOfAnotherFormatShowsEachBlockAsATexel) {
  BlockImage image(VK_FORMAT_BC3_UNORM_BLOCK, {18, 10, 1}, 2, 2);
  ASSERT_EQ(image.layout.layerPitch, (5 * 3 + 3 * 2) * 16);
  ImageDescriptor blocks = image.view({k2DArray, VK_FORMAT_R32G32B32A32_UINT, {1, 1}});
  EXPECT_EQ(std::pair(blocks.width, blocks.height), std::pair(3u, 2u));
  EXPECT_EQ(fetch(blocks, 2, 1, 1, 0, k2DArray)[3], image.words.back());
  EXPECT_FALSE(describeImage(image.layout, 0, {k2D, VK_FORMAT_R32G32B32A32_UINT}));
  EXPECT_FALSE(describeImage(*layOutImage(kFloats, {1, 1, 1}), 0, {k2D, VK_FORMAT_BC3_UNORM_BLOCK}));
}

TEST(Blocks, CopiesMoveWholeBlocks) {
  HostTransfers transfers;
  BlockImage image(VK_FORMAT_BC4_UNORM_BLOCK, {10, 6, 1}), before = image;
  // The last two columns of blocks, from a buffer whose rows hold four.
  std::vector<uint64_t> buffer{1, 2, 3, 4, 5, 6};
  const MemoryRange range{hostAddress(buffer.data()), buffer.size() * sizeof(uint64_t)};
  ASSERT_TRUE(copyBufferToImage(transfers, range, {16, 0}, image.placed(),
                                {.offset = {4, 0, 0}, .extent = {6, 6, 1}}));
  const std::vector<uint32_t>& old = before.words;
  EXPECT_THAT(image.words, testing::ElementsAre(old[0], old[1], 1, 0, 2, 0, old[6], old[7], 5, 0, 6, 0));

  EXPECT_FALSE(
      copyImageToBuffer(transfers, image.placed(), {.offset = {2, 0, 0}, .extent = {4, 4, 1}}, range, {}));
  EXPECT_FALSE(
      copyImageToBuffer(transfers, image.placed(), {.offset = {8, 0, 0}, .extent = {5, 4, 1}}, range, {}));
  EXPECT_FALSE(clearImage(transfers, image.placed(), {}, {}));
  BlitRegion block{.corners = {{{}, {4, 4, 1}}}};
  EXPECT_FALSE(blitImage(before.host(), block, image.host(), block, Filter::Nearest));
}

}  // namespace
}  // namespace rl::test
