// Descriptors of images and samplers. An image of all zeros is null: it reads as zero and drops writes.
#pragma once

#include <stdint.h>

namespace rl::abi {

constexpr uint32_t kMaxImageLevels = 15;
constexpr uint32_t kMaxImageSide = 1 << (kMaxImageLevels - 1);
constexpr uint32_t kMaxImageLayers = 2048;
constexpr uint32_t kMaxTexelBufferElements = 1 << 27;
// In bytes, so that shaders find a texel with 32-bit arithmetic.
constexpr uint64_t kMaxImageSize = uint64_t{1} << 31;

// The values of these three are Vulkan's. A texel buffer has the shape k1D.
enum ImageShape : uint32_t { k1D, k2D, k3D, kCube, k1DArray, k2DArray, kCubeArray };
enum Swizzle : uint8_t {
  kSwizzleIdentity,
  kSwizzleZero,
  kSwizzleOne,
  kSwizzleR,
  kSwizzleG,
  kSwizzleB,
  kSwizzleA
};
enum AddressMode : uint8_t { kRepeat, kMirroredRepeat, kClampToEdge, kClampToBorder, kMirrorClampToEdge };

enum class Encoding : uint8_t { Unorm, Snorm, Uint, Sint, Float, Srgb, SharedExponent };

// Where red, green, blue and alpha lie in a texel. No channel crosses a 32-bit word.
struct TexelLayout {
  uint8_t size;  // in bytes
  Encoding encoding;
  uint8_t bits[4];  // 0 for a channel that is absent
  uint8_t shift[4];
};

enum ImageFlag : uint32_t {
  kImageFourBytes = 1,  // four unswizzled channels of 8 bits, unorm or sRGB
  kImageSrgb = 2,
  kImageBlueFirst = 16,  // also the shift of red
};

// Rows and the slices of a volume are packed tightly. Each layer holds all its levels.
struct ImageDescriptor {
  uint64_t address;
  uint32_t width, height;  // of the view's first level
  uint32_t levels;
  uint32_t flags;
  uint32_t format;  // a VkFormat
  uint32_t depth;
  uint32_t layers;  // six for each cube
  uint32_t layerPitch;
  uint32_t levelOffset[kMaxImageLevels];  // the first is 0
  TexelLayout texel;
  Swizzle swizzle[4];
};
static_assert(sizeof(ImageDescriptor) % 8 == 0);

enum SamplerFlag : uint32_t {
  kSamplerPlain = 1,  // normalised, and u and v each repeat or clamp to the edge
  kSamplerRepeatU = 2,
  kSamplerRepeatV = 4,
  kSamplerMagnifyLinear = 8,
  kSamplerMinifyLinear = 16,
  kSamplerMipmapLinear = 32,
  kSamplerUnnormalized = 64,
};

struct SamplerDescriptor {
  uint32_t flags;
  float lodBias, minLod, maxLod;
  uint32_t border[4];  // floats or integers, as the image's texels are
  AddressMode addressMode[3];
  uint8_t padding[5];
};
static_assert(sizeof(SamplerDescriptor) % 8 == 0);

}  // namespace rl::abi
