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

enum class Compression : uint8_t { None, Bc1, Bc2, Bc3, Bc4, Bc5, Bc6Unsigned, Bc6Signed, Bc7 };

constexpr uint32_t kBlockSide = 4;  // of a compressed format, in texels

// Where red, green, blue and alpha lie in a texel. No channel crosses a 32-bit word.
struct TexelLayout {
  uint8_t size;  // of a texel or a compressed block, in bytes
  Encoding encoding;
  uint8_t bits[4];  // 0 for a channel that is absent
  uint8_t shift[4];
  Compression compression;
};

enum ImageFlag : uint8_t {
  kImageFourBytes = 1,  // four unswizzled channels of 8 bits, unorm or sRGB
  kImageSrgb = 2,
  kImageBlueFirst = 16,  // also the shift of red
};

constexpr uint32_t kSwizzleBits = 3;

// Lanes whose images are of one kind, and whose samplers are in one state, take the same branches.
struct ImageKind {
  uint8_t format;  // an index into the shader library's table
  uint8_t flags;
  uint16_t swizzles;  // red's is the lowest; 0 if none has an effect
};

// Rows and the slices of a volume are packed tightly. Each layer holds all its levels.
struct ImageDescriptor {
  uint64_t address;
  ImageKind kind;
  uint32_t width, height;  // of the view's first level
  uint32_t levels;
  uint32_t depth;
  uint32_t layers;  // six for each cube
  uint32_t layerPitch;
  uint32_t levelOffset[kMaxImageLevels];  // the first is 0
};
static_assert(sizeof(ImageDescriptor) % 8 == 0);

constexpr uint32_t kMaxAnisotropy = 16;

// The outcomes for which a reference passes. Their sums are the values of VkCompareOp.
enum Comparison : uint8_t { kPassLess = 1, kPassEqual = 2, kPassGreater = 4 };

struct SamplerState {
  uint32_t magnifyLinear : 1;
  uint32_t minifyLinear : 1;
  uint32_t mipmapLinear : 1;
  uint32_t unnormalized : 1;
  uint32_t addressU : 3;
  uint32_t addressV : 3;
  uint32_t addressW : 3;
  uint32_t comparison : 3;
  uint32_t opaqueBorder : 1;
  uint32_t whiteBorder : 1;
  uint32_t extraProbes : 4;  // the most anisotropy, less one
  uint32_t isWritten : 1;    // so that checking mode can tell any sampler from zeros
  uint32_t padding : 9;
};

struct SamplerDescriptor {
  SamplerState state;
  float lodBias, minLod, maxLod;
};
static_assert(sizeof(SamplerDescriptor) == 16);

}  // namespace rl::abi
