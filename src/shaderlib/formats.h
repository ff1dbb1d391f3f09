// The table of texel formats.
#pragma once

#include "abi/image.h"
#include "shaderlib/lanes.h"

namespace rl::shaderlib {

enum class Content : uint8_t {
  Color,
  Depth,
  Stencil,
  Integer64,  // one channel, which shaders read and write as two words
};

struct Format {
  uint32_t number;  // a VkFormat
  abi::TexelLayout layout;
  Content content = Content::Color;
};

// The numbers of the formats that have code of their own somewhere.
enum UsualFormat : uint32_t {
  kR8Unorm = 9,
  kR8Uint = 13,
  kRg8Unorm = 16,
  kRgba8Unorm = 37,
  kRgba8Srgb = 43,
  kBgra8Unorm = 44,
  kBgra8Srgb = 50,
  kR16Unorm = 70,
  kR16Uint = 74,
  kRgba16Float = 97,
  kR32Uint = 98,
  kR32Float = 100,
  kRg32Float = 103,
  kRgb32Float = 106,
  kRgba32Float = 109,
  kD16Unorm = 124,
  kD24Unorm = 125,
  kD32Float = 126,
};

using enum abi::Encoding;
using enum abi::Compression;

constexpr Format kFormats[] = {
    {1, {1, Unorm, {4, 4}, {4, 0}}},                          // R4G4_UNORM_PACK8
    {2, {2, Unorm, {4, 4, 4, 4}, {12, 8, 4, 0}}},             // R4G4B4A4_UNORM_PACK16
    {3, {2, Unorm, {4, 4, 4, 4}, {4, 8, 12, 0}}},             // B4G4R4A4_UNORM_PACK16
    {4, {2, Unorm, {5, 6, 5}, {11, 5, 0}}},                   // R5G6B5_UNORM_PACK16
    {5, {2, Unorm, {5, 6, 5}, {0, 5, 11}}},                   // B5G6R5_UNORM_PACK16
    {6, {2, Unorm, {5, 5, 5, 1}, {11, 6, 1, 0}}},             // R5G5B5A1_UNORM_PACK16
    {7, {2, Unorm, {5, 5, 5, 1}, {1, 6, 11, 0}}},             // B5G5R5A1_UNORM_PACK16
    {8, {2, Unorm, {5, 5, 5, 1}, {10, 5, 0, 15}}},            // A1R5G5B5_UNORM_PACK16
    {9, {1, Unorm, {8}, {0}}},                                // R8_UNORM
    {10, {1, Snorm, {8}, {0}}},                               // R8_SNORM
    {13, {1, Uint, {8}, {0}}},                                // R8_UINT
    {14, {1, Sint, {8}, {0}}},                                // R8_SINT
    {15, {1, Srgb, {8}, {0}}},                                // R8_SRGB
    {16, {2, Unorm, {8, 8}, {0, 8}}},                         // R8G8_UNORM
    {17, {2, Snorm, {8, 8}, {0, 8}}},                         // R8G8_SNORM
    {20, {2, Uint, {8, 8}, {0, 8}}},                          // R8G8_UINT
    {21, {2, Sint, {8, 8}, {0, 8}}},                          // R8G8_SINT
    {22, {2, Srgb, {8, 8}, {0, 8}}},                          // R8G8_SRGB
    {37, {4, Unorm, {8, 8, 8, 8}, {0, 8, 16, 24}}},           // R8G8B8A8_UNORM
    {38, {4, Snorm, {8, 8, 8, 8}, {0, 8, 16, 24}}},           // R8G8B8A8_SNORM
    {41, {4, Uint, {8, 8, 8, 8}, {0, 8, 16, 24}}},            // R8G8B8A8_UINT
    {42, {4, Sint, {8, 8, 8, 8}, {0, 8, 16, 24}}},            // R8G8B8A8_SINT
    {43, {4, Srgb, {8, 8, 8, 8}, {0, 8, 16, 24}}},            // R8G8B8A8_SRGB
    {44, {4, Unorm, {8, 8, 8, 8}, {16, 8, 0, 24}}},           // B8G8R8A8_UNORM
    {45, {4, Snorm, {8, 8, 8, 8}, {16, 8, 0, 24}}},           // B8G8R8A8_SNORM
    {48, {4, Uint, {8, 8, 8, 8}, {16, 8, 0, 24}}},            // B8G8R8A8_UINT
    {49, {4, Sint, {8, 8, 8, 8}, {16, 8, 0, 24}}},            // B8G8R8A8_SINT
    {50, {4, Srgb, {8, 8, 8, 8}, {16, 8, 0, 24}}},            // B8G8R8A8_SRGB
    {51, {4, Unorm, {8, 8, 8, 8}, {0, 8, 16, 24}}},           // A8B8G8R8_UNORM_PACK32
    {52, {4, Snorm, {8, 8, 8, 8}, {0, 8, 16, 24}}},           // A8B8G8R8_SNORM_PACK32
    {55, {4, Uint, {8, 8, 8, 8}, {0, 8, 16, 24}}},            // A8B8G8R8_UINT_PACK32
    {56, {4, Sint, {8, 8, 8, 8}, {0, 8, 16, 24}}},            // A8B8G8R8_SINT_PACK32
    {57, {4, Srgb, {8, 8, 8, 8}, {0, 8, 16, 24}}},            // A8B8G8R8_SRGB_PACK32
    {58, {4, Unorm, {10, 10, 10, 2}, {20, 10, 0, 30}}},       // A2R10G10B10_UNORM_PACK32
    {62, {4, Uint, {10, 10, 10, 2}, {20, 10, 0, 30}}},        // A2R10G10B10_UINT_PACK32
    {64, {4, Unorm, {10, 10, 10, 2}, {0, 10, 20, 30}}},       // A2B10G10R10_UNORM_PACK32
    {68, {4, Uint, {10, 10, 10, 2}, {0, 10, 20, 30}}},        // A2B10G10R10_UINT_PACK32
    {70, {2, Unorm, {16}, {0}}},                              // R16_UNORM
    {71, {2, Snorm, {16}, {0}}},                              // R16_SNORM
    {74, {2, Uint, {16}, {0}}},                               // R16_UINT
    {75, {2, Sint, {16}, {0}}},                               // R16_SINT
    {76, {2, Float, {16}, {0}}},                              // R16_SFLOAT
    {77, {4, Unorm, {16, 16}, {0, 16}}},                      // R16G16_UNORM
    {78, {4, Snorm, {16, 16}, {0, 16}}},                      // R16G16_SNORM
    {81, {4, Uint, {16, 16}, {0, 16}}},                       // R16G16_UINT
    {82, {4, Sint, {16, 16}, {0, 16}}},                       // R16G16_SINT
    {83, {4, Float, {16, 16}, {0, 16}}},                      // R16G16_SFLOAT
    {91, {8, Unorm, {16, 16, 16, 16}, {0, 16, 32, 48}}},      // R16G16B16A16_UNORM
    {92, {8, Snorm, {16, 16, 16, 16}, {0, 16, 32, 48}}},      // R16G16B16A16_SNORM
    {95, {8, Uint, {16, 16, 16, 16}, {0, 16, 32, 48}}},       // R16G16B16A16_UINT
    {96, {8, Sint, {16, 16, 16, 16}, {0, 16, 32, 48}}},       // R16G16B16A16_SINT
    {97, {8, Float, {16, 16, 16, 16}, {0, 16, 32, 48}}},      // R16G16B16A16_SFLOAT
    {98, {4, Uint, {32}, {0}}},                               // R32_UINT
    {99, {4, Sint, {32}, {0}}},                               // R32_SINT
    {100, {4, Float, {32}, {0}}},                             // R32_SFLOAT
    {101, {8, Uint, {32, 32}, {0, 32}}},                      // R32G32_UINT
    {102, {8, Sint, {32, 32}, {0, 32}}},                      // R32G32_SINT
    {103, {8, Float, {32, 32}, {0, 32}}},                     // R32G32_SFLOAT
    {104, {12, Uint, {32, 32, 32}, {0, 32, 64}}},             // R32G32B32_UINT
    {105, {12, Sint, {32, 32, 32}, {0, 32, 64}}},             // R32G32B32_SINT
    {106, {12, Float, {32, 32, 32}, {0, 32, 64}}},            // R32G32B32_SFLOAT
    {107, {16, Uint, {32, 32, 32, 32}, {0, 32, 64, 96}}},     // R32G32B32A32_UINT
    {108, {16, Sint, {32, 32, 32, 32}, {0, 32, 64, 96}}},     // R32G32B32A32_SINT
    {109, {16, Float, {32, 32, 32, 32}, {0, 32, 64, 96}}},    // R32G32B32A32_SFLOAT
    {110, {8, Uint, {32, 32}, {0, 32}}, Content::Integer64},  // R64_UINT
    {111, {8, Sint, {32, 32}, {0, 32}}, Content::Integer64},  // R64_SINT
    {122, {4, Float, {11, 11, 10}, {0, 11, 22}}},             // B10G11R11_UFLOAT_PACK32
    {123, {4, SharedExponent, {9, 9, 9}, {0, 9, 18}}},        // E5B9G9R9_UFLOAT_PACK32
    {124, {2, Unorm, {16}, {0}}, Content::Depth},             // D16_UNORM
    {125, {4, Unorm, {24}, {0}}, Content::Depth},             // X8_D24_UNORM_PACK32
    {126, {4, Float, {32}, {0}}, Content::Depth},             // D32_SFLOAT
    {127, {1, Uint, {8}, {0}}, Content::Stencil},             // S8_UINT
    {131, {8, Unorm, {5, 6, 5}, {}, Bc1}},                    // BC1_RGB_UNORM_BLOCK
    {132, {8, Srgb, {5, 6, 5}, {}, Bc1}},                     // BC1_RGB_SRGB_BLOCK
    {133, {8, Unorm, {5, 6, 5, 1}, {}, Bc1}},                 // BC1_RGBA_UNORM_BLOCK
    {134, {8, Srgb, {5, 6, 5, 1}, {}, Bc1}},                  // BC1_RGBA_SRGB_BLOCK
    {135, {16, Unorm, {5, 6, 5, 4}, {}, Bc2}},                // BC2_UNORM_BLOCK
    {136, {16, Srgb, {5, 6, 5, 4}, {}, Bc2}},                 // BC2_SRGB_BLOCK
    {137, {16, Unorm, {5, 6, 5, 8}, {}, Bc3}},                // BC3_UNORM_BLOCK
    {138, {16, Srgb, {5, 6, 5, 8}, {}, Bc3}},                 // BC3_SRGB_BLOCK
    {139, {8, Unorm, {8}, {}, Bc4}},                          // BC4_UNORM_BLOCK
    {140, {8, Snorm, {8}, {}, Bc4}},                          // BC4_SNORM_BLOCK
    {141, {16, Unorm, {8, 8}, {}, Bc5}},                      // BC5_UNORM_BLOCK
    {142, {16, Snorm, {8, 8}, {}, Bc5}},                      // BC5_SNORM_BLOCK
    {143, {16, Float, {16, 16, 16}, {}, Bc6Unsigned}},        // BC6H_UFLOAT_BLOCK
    {144, {16, Float, {16, 16, 16}, {}, Bc6Signed}},          // BC6H_SFLOAT_BLOCK
    {145, {16, Unorm, {8, 8, 8, 8}, {}, Bc7}},                // BC7_UNORM_BLOCK
    {146, {16, Srgb, {8, 8, 8, 8}, {}, Bc7}},                 // BC7_SRGB_BLOCK
    {1000340000, {2, Unorm, {4, 4, 4, 4}, {8, 4, 0, 12}}},    // A4R4G4B4_UNORM_PACK16
    {1000340001, {2, Unorm, {4, 4, 4, 4}, {0, 4, 8, 12}}},    // A4B4G4R4_UNORM_PACK16
};

// Indexed almost by number, so that the optimiser folds a look-up of a constant with no loop to unroll.
struct FormatIndex {
  static constexpr uint32_t kNumbered = 147, kFirstExtension = 1000340000, kExtensions = 2;

  // 0 for a number that has no place.
  RL_INLINE static constexpr uint32_t placeOf(uint32_t number) {
    uint32_t extension = number - kFirstExtension;
    return number < kNumbered ? number : extension < kExtensions ? kNumbered + extension : 0;
  }

  constexpr FormatIndex() {
    for (const Format& format : kFormats) formats[placeOf(format.number)] = format;
  }

  Format formats[kNumbered + kExtensions] = {};
};

inline constexpr FormatIndex kFormatIndex;
static_assert(kFormatIndex.formats[0].number == 0, "a format of the table has no place in the index");

// Its number and its size are 0 for an unknown format.
RL_INLINE const Format& formatOf(uint32_t number) {
  return kFormatIndex.formats[FormatIndex::placeOf(number)];
}

RL_INLINE const Format& formatOf(abi::ImageKind kind) { return kFormatIndex.formats[kind.format]; }

// Calls `use` with the image's layout, and with whether that is a constant, as it is for the usual formats of
// textures and frames.
template <class Use>
RL_INLINE auto withLayout(abi::ImageKind kind, Use use) {
  [[clang::always_inline]] {
    // A GPU compiles the scalar form with every pipeline, so that has fewer.
    if (kLanes > 1) {
      if (kind.format == kRgba8Unorm) return use(formatOf(kRgba8Unorm).layout, true);
      if (kind.format == kRgba8Srgb) return use(formatOf(kRgba8Srgb).layout, true);
      if (kind.format == kBgra8Srgb) return use(formatOf(kBgra8Srgb).layout, true);
      if (kind.format == kR8Unorm) return use(formatOf(kR8Unorm).layout, true);
      if (kind.format == kRg8Unorm) return use(formatOf(kRg8Unorm).layout, true);
      if (kind.format == kR32Float || kind.format == kD32Float) return use(formatOf(kR32Float).layout, true);
      if (kind.format == kR16Unorm || kind.format == kD16Unorm) return use(formatOf(kR16Unorm).layout, true);
    }
    if (kind.format == kBgra8Unorm) return use(formatOf(kBgra8Unorm).layout, true);
    if (kind.format == kRgba16Float) return use(formatOf(kRgba16Float).layout, true);
    if (kind.format == kRgba32Float) return use(formatOf(kRgba32Float).layout, true);
    return use(formatOf(kind).layout, false);
  }
}

}  // namespace rl::shaderlib
