// Memory and transfers, on each target. Local memory is reached only through the device.
#include <gmock/gmock.h>
#include <vulkan/vulkan_core.h>

#include <random>

#include "support/rig.h"

namespace rl::test {
namespace {

using Bytes = std::vector<uint8_t>;
using testing::Each;

class DeviceMemory : public testing::TestWithParam<Target> {
 protected:
  std::unique_ptr<Memory> local(uint64_t size) { return valueOf(device_.allocate(size, MemoryKind::Local)); }

  std::unique_ptr<Memory> holding(const Bytes& bytes) {
    std::unique_ptr<Memory> memory = local(bytes.size());
    require(transfers_.upload(memory->address(), std::as_bytes(std::span(bytes))));
    return memory;
  }

  Bytes read(const Memory& memory, size_t size) {
    Bytes bytes(size);
    require(transfers_.download(std::as_writable_bytes(std::span(bytes)), memory.address()));
    return bytes;
  }

  Bytes noise(size_t size) {
    Bytes bytes(size);
    std::ranges::generate(bytes, [&] { return random_(); });
    return bytes;
  }

  Rig rig_{GetParam()};
  Device& device_ = rig_.device();
  Transfers& transfers_ = device_.transfers();
  std::mt19937 random_{1};
};

RL_ON_EACH_TARGET(DeviceMemory);

TEST_P(DeviceMemory, IsAlignedAndZeroedEvenWhereItWasUsedBefore) {
  for (size_t size : {0, 1, 1000, 1000, 900, 3 << 20, 3 << 20}) {
    std::unique_ptr<Memory> memory = local(size);
    EXPECT_EQ(memory->address() % kMemoryAlignment, 0u);
    EXPECT_EQ(memory->host() == nullptr, device_.discrete().has_value());
    EXPECT_TRUE(read(*memory, size) == Bytes(size)) << size;
    require(transfers_.fill(memory->address(), ~0u, size / 4));
  }
}

TEST_P(DeviceMemory, RunsOutWithoutHarm) {
  for (MemoryKind kind : {MemoryKind::Local, MemoryKind::Mapped}) {
    auto memory = device_.allocate(UINT64_MAX, kind);
    ASSERT_FALSE(memory);
    EXPECT_EQ(memory.error().kind, ErrorKind::OutOfMemory);
  }
  auto memory = device_.allocate(uint64_t{1} << 57, MemoryKind::Local);
  ASSERT_FALSE(memory);
  EXPECT_EQ(memory.error().kind, ErrorKind::OutOfMemory) << memory.error().message;
  EXPECT_THAT(read(*holding({7, 7}), 2), Each(7));
}

TEST_P(DeviceMemory, AnUploadTakesItsBytesAtOnce) {
  for (size_t size : {16, 8 << 20}) {
    Bytes bytes(size, 1);
    std::unique_ptr<Memory> memory = holding(bytes);
    std::ranges::fill(bytes, 2);
    EXPECT_TRUE(read(*memory, size) == Bytes(size, 1));
  }
}

TEST_P(DeviceMemory, MayGoWhileACopyFromItIsQueued) {
  constexpr size_t kSize = 1 << 20;
  std::span mapped = rig_.allocate<uint8_t>(4 * kSize);
  for (uint8_t i = 0; i < 4; ++i)
    require(
        transfers_.copy(rig_.addressOf(&mapped[i * kSize]), holding(Bytes(kSize, i + 1))->address(), kSize));
  require(device_.finish());
  for (uint8_t i = 0; i < 4; ++i)
    EXPECT_EQ(std::ranges::count(mapped.subspan(i * kSize, kSize), i + 1), kSize);
}

TEST_P(DeviceMemory, RowsOfAnyAlignmentAndPitchAreCopied) {
  constexpr size_t kSize = 1 << 16;
  Bytes source = noise(kSize), expected = noise(kSize);
  std::unique_ptr<Memory> from = holding(source), to = holding(expected);
  for (int round = 0; round < 60; ++round) {
    uint32_t unit = round % 2 ? 4 : 1;
    auto upTo = [&](uint32_t most) -> uint32_t { return random_() % (most + 1); };
    RowCounts counts{uint64_t{unit} * upTo(70), upTo(9), upTo(4)};
    auto anyRows = [&] {
      uint64_t rowPitch = counts.rowSize + uint64_t{unit} * upTo(1);
      return Rows{uint64_t{unit} * upTo(999), rowPitch, rowPitch * (counts.rows + upTo(1))};
    };
    Rows in = anyRows(), out = anyRows();
    for (uint32_t plane = 0; plane < counts.planes; ++plane)
      for (uint32_t row = 0; row < counts.rows; ++row)
        std::copy_n(&source[in.address + plane * in.planePitch + row * in.rowPitch], counts.rowSize,
                    &expected[out.address + plane * out.planePitch + row * out.rowPitch]);
    in.address += from->address();
    out.address += to->address();
    require(transfers_.copyRows(out, in, counts));
    ASSERT_TRUE(read(*to, kSize) == expected) << "round " << round;
  }
}

TEST_P(DeviceMemory, AClearFillsOneLevelOfSomeLayers) {
  ImageLayout layout = valueOf(layOutImage(VK_FORMAT_R16G16B16A16_UINT, {600, 402, 1}, 3, 4));
  Bytes expected = noise(layout.size);
  std::unique_ptr<Memory> memory = holding(expected);
  require(
      clearImage(transfers_, {layout, memory->address()}, {1, 1, 1, 3}, {0x0201, 0x0403, 0x0605, 0x0807}));
  for (uint32_t layer = 1; layer < 4; ++layer)
    for (uint64_t i = 0; i < layout.level(1).size; ++i)
      expected[layer * layout.layerPitch + layout.level(1).offset + i] = 1 + i % 8;
  EXPECT_TRUE(read(*memory, layout.size) == expected);
}

TEST_P(DeviceMemory, ABlitChangesOnlyItsRegion) {
  ImageLayout layout = valueOf(layOutImage(VK_FORMAT_R8_UINT, {8, 8, 1}, 2, 3));
  Bytes expected = noise(layout.size);
  std::unique_ptr<Memory> memory = holding(expected);
  DeviceImage image{layout, memory->address()};
  require(blitImage(device_, image, {0, 0, 2, {{{}, {6, 2, 1}}}}, image, {1, 1, 2, {{{4, 2, 0}, {1, 3, 1}}}},
                    Filter::Nearest));
  for (uint32_t layer = 0; layer < 2; ++layer)
    for (uint32_t x = 0; x < 3; ++x)
      expected[(layer + 1) * layout.layerPitch + 64 + 2 * 4 + 3 - x] =
          expected[layer * layout.layerPitch + 8 + 2 * x + 1];
  EXPECT_EQ(read(*memory, layout.size), expected);
}

}  // namespace
}  // namespace rl::test
