// Images: their formats, their layout in memory, their descriptors, and transfers.
// Formats are named by their VkFormat numbers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "abi/image.h"
#include "device/memory.h"
#include "support/result.h"

namespace rl {

class Device;
class WorkerPool;

// Every known format can be copied, and all but compressed ones can be cleared.
struct FormatInfo {
  uint32_t texelSize = 0;  // that of a block, if the format is compressed
  abi::Encoding encoding{};
  bool compressed = false;
  bool depth = false;
  bool stencil = false;
  bool sampled = false;  // and blitted from; also blitted to, unless it is compressed
  bool linearFilter = false;
  bool storage = false;  // as an image or a texel buffer, with or without a format in the shader
  bool atomics = false;
  bool uniformTexelBuffer = false;
};

std::optional<FormatInfo> formatInfo(uint32_t format);

using ImageExtent = std::array<uint32_t, 3>;
using ImageOffset = std::array<int32_t, 3>;

// A count that stands for all the levels or layers that remain, as in Vulkan.
constexpr uint32_t kRemaining = ~0u;

struct ImageRange {
  uint32_t firstLevel = 0;
  uint32_t levels = kRemaining;
  uint32_t firstLayer = 0;
  uint32_t layers = kRemaining;
};

// In texels.
struct ImageRegion {
  uint32_t level = 0;
  uint32_t firstLayer = 0;
  uint32_t layers = 1;
  ImageOffset offset{};
  ImageExtent extent{};
};

// One level of one layer. Offsets and pitches are in bytes, and a compressed image's rows are of blocks.
struct LevelLayout {
  ImageExtent extent{};
  uint64_t offset = 0;  // from the start of the layer
  uint64_t rowPitch = 0;
  uint64_t slicePitch = 0;
  uint64_t size = 0;
};

struct ImageLayout {
  uint32_t format = 0;
  uint32_t texelSize = 0;
  ImageExtent extent{};
  uint32_t levels = 0;
  uint32_t layers = 0;
  uint64_t layerPitch = 0;
  uint64_t size = 0;
  uint32_t blockSide = 1;  // more if the format is compressed; `texelSize` is then that of a block
  uint32_t samples = 1;    // see abi/multisample.h

  uint64_t samplePitch() const { return layerPitch / samples; }
  uint64_t blocksIn(uint64_t texels) const { return (texels + blockSide - 1) / blockSide; }
  LevelLayout level(uint32_t index) const;
  // Replaces kRemaining, and refuses levels and layers that the image lacks.
  Result<ImageRange> resolve(const ImageRange& range) const;
  // The same, and refuses a region that leaves the level's blocks.
  Result<ImageRegion> resolve(const ImageRegion& region) const;
};

constexpr uint32_t kImageAlignment = 16;

// Refuses an unknown format, and whatever is past the limits in abi/image.h.
Result<ImageLayout> layOutImage(uint32_t format, ImageExtent extent, uint32_t levels = 1, uint32_t layers = 1,
                                uint32_t samples = 1);

// --- Descriptors.

struct ViewDescription {
  abi::ImageShape shape = abi::k2D;  // the layers of a flat view of a volume are its slices
  // 0 for the image's. Any other must have the same texel size, and may show each block of one level as a
  // texel.
  uint32_t format = 0;
  ImageRange range;
  std::array<abi::Swizzle, 4> swizzle{};
};

// The values are Vulkan's.
enum class Filter { Nearest, Linear };
enum class BorderColor { FloatTransparent, IntTransparent, FloatBlack, IntBlack, FloatWhite, IntWhite };

struct SamplerDescription {
  Filter magnify = Filter::Nearest;
  Filter minify = Filter::Nearest;
  Filter mipmap = Filter::Nearest;
  std::array<abi::AddressMode, 3> addressMode{};
  float lodBias = 0;
  float minLod = 0;
  float maxLod = abi::kMaxImageLevels;
  BorderColor border = BorderColor::FloatTransparent;
  bool unnormalized = false;
  uint32_t comparison = 0;  // a VkCompareOp, for the instructions that compare
  float maxAnisotropy = 1;
};

// Filter weights, between texels and between levels, have this many bits.
constexpr uint32_t kFilterPrecisionBits = 12;

Result<abi::ImageDescriptor> describeImage(const ImageLayout& layout, uint64_t address,
                                           const ViewDescription& view = {});
Result<abi::ImageDescriptor> describeTexelBuffer(uint32_t format, uint64_t address, uint64_t size);
abi::SamplerDescriptor describeSampler(const SamplerDescription& sampler);

// --- Transfers. Each refuses a region that leaves its image or buffer, and then changes nothing.

struct DeviceImage {
  // That sample of every texel, as an image of one sample.
  DeviceImage sample(uint32_t index) const;

  ImageLayout layout;
  uint64_t address = 0;
};

struct HostImage {
  ImageLayout layout;
  std::byte* memory = nullptr;
};

// In texels; 0 for the region's own.
struct BufferPitch {
  uint32_t rowLength = 0;
  uint32_t imageHeight = 0;
};

Status copyBufferToImage(Transfers& transfers, MemoryRange buffer, BufferPitch pitch,
                         const DeviceImage& image, const ImageRegion& region);
Status copyImageToBuffer(Transfers& transfers, const DeviceImage& image, const ImageRegion& region,
                         MemoryRange buffer, BufferPitch pitch);
// The regions have the same width and height in blocks, and as many slices or layers, and samples.
Status copyImage(Transfers& transfers, const DeviceImage& source, const ImageRegion& from,
                 const DeviceImage& target, const ImageRegion& to);

// `color` holds the bits of floats, or integers for an integer format.
Status clearImage(Transfers& transfers, const DeviceImage& image, const ImageRange& range,
                  const std::array<uint32_t, 4>& color);

// Two opposite corners; their order mirrors.
struct BlitRegion {
  uint32_t level = 0;
  uint32_t firstLayer = 0;
  uint32_t layers = 1;
  std::array<ImageOffset, 2> corners{};
};

Status blitImage(const HostImage& source, const BlitRegion& from, const HostImage& target,
                 const BlitRegion& to, Filter filter, WorkerPool* workers = nullptr);
// Waits for queued work. A discrete device's levels travel to the host and back.
Status blitImage(Device& device, const DeviceImage& source, const BlitRegion& from, const DeviceImage& target,
                 const BlitRegion& to, Filter filter);

// The values are Vulkan's. The average of integers is their first sample, and only depth and stencil have a
// least and a greatest.
enum class ResolveMode { SampleZero = 1, Average = 2, Min = 4, Max = 8 };

// Combines the samples of each texel. The regions have the same size. A discrete device cannot draw, so its
// samples never differ.
Status resolveImage(Device& device, const DeviceImage& source, const ImageRegion& from,
                    const DeviceImage& target, const ImageRegion& to, ResolveMode mode);

}  // namespace rl
