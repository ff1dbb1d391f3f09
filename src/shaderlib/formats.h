// The table of texel formats.
#pragma once

#include "abi/image.h"
#include "shaderlib/scalar.h"

namespace rl::shaderlib {

struct Format {
  uint32_t number;  // a VkFormat
  abi::TexelLayout layout;
};

using enum abi::Encoding;

constexpr Format kFormats[] = {
    {2, {2, Unorm, {4, 4, 4, 4}, {12, 8, 4, 0}}},           // R4G4B4A4_UNORM_PACK16
    {3, {2, Unorm, {4, 4, 4, 4}, {4, 8, 12, 0}}},           // B4G4R4A4_UNORM_PACK16
    {4, {2, Unorm, {5, 6, 5}, {11, 5, 0}}},                 // R5G6B5_UNORM_PACK16
    {5, {2, Unorm, {5, 6, 5}, {0, 5, 11}}},                 // B5G6R5_UNORM_PACK16
    {6, {2, Unorm, {5, 5, 5, 1}, {11, 6, 1, 0}}},           // R5G5B5A1_UNORM_PACK16
    {7, {2, Unorm, {5, 5, 5, 1}, {1, 6, 11, 0}}},           // B5G5R5A1_UNORM_PACK16
    {8, {2, Unorm, {5, 5, 5, 1}, {10, 5, 0, 15}}},          // A1R5G5B5_UNORM_PACK16
    {9, {1, Unorm, {8}, {0}}},                              // R8_UNORM
    {10, {1, Snorm, {8}, {0}}},                             // R8_SNORM
    {13, {1, Uint, {8}, {0}}},                              // R8_UINT
    {14, {1, Sint, {8}, {0}}},                              // R8_SINT
    {15, {1, Srgb, {8}, {0}}},                              // R8_SRGB
    {16, {2, Unorm, {8, 8}, {0, 8}}},                       // R8G8_UNORM
    {17, {2, Snorm, {8, 8}, {0, 8}}},                       // R8G8_SNORM
    {20, {2, Uint, {8, 8}, {0, 8}}},                        // R8G8_UINT
    {21, {2, Sint, {8, 8}, {0, 8}}},                        // R8G8_SINT
    {22, {2, Srgb, {8, 8}, {0, 8}}},                        // R8G8_SRGB
    {37, {4, Unorm, {8, 8, 8, 8}, {0, 8, 16, 24}}},         // R8G8B8A8_UNORM
    {38, {4, Snorm, {8, 8, 8, 8}, {0, 8, 16, 24}}},         // R8G8B8A8_SNORM
    {41, {4, Uint, {8, 8, 8, 8}, {0, 8, 16, 24}}},          // R8G8B8A8_UINT
    {42, {4, Sint, {8, 8, 8, 8}, {0, 8, 16, 24}}},          // R8G8B8A8_SINT
    {43, {4, Srgb, {8, 8, 8, 8}, {0, 8, 16, 24}}},          // R8G8B8A8_SRGB
    {44, {4, Unorm, {8, 8, 8, 8}, {16, 8, 0, 24}}},         // B8G8R8A8_UNORM
    {45, {4, Snorm, {8, 8, 8, 8}, {16, 8, 0, 24}}},         // B8G8R8A8_SNORM
    {48, {4, Uint, {8, 8, 8, 8}, {16, 8, 0, 24}}},          // B8G8R8A8_UINT
    {49, {4, Sint, {8, 8, 8, 8}, {16, 8, 0, 24}}},          // B8G8R8A8_SINT
    {50, {4, Srgb, {8, 8, 8, 8}, {16, 8, 0, 24}}},          // B8G8R8A8_SRGB
    {51, {4, Unorm, {8, 8, 8, 8}, {0, 8, 16, 24}}},         // A8B8G8R8_UNORM_PACK32
    {52, {4, Snorm, {8, 8, 8, 8}, {0, 8, 16, 24}}},         // A8B8G8R8_SNORM_PACK32
    {55, {4, Uint, {8, 8, 8, 8}, {0, 8, 16, 24}}},          // A8B8G8R8_UINT_PACK32
    {56, {4, Sint, {8, 8, 8, 8}, {0, 8, 16, 24}}},          // A8B8G8R8_SINT_PACK32
    {57, {4, Srgb, {8, 8, 8, 8}, {0, 8, 16, 24}}},          // A8B8G8R8_SRGB_PACK32
    {58, {4, Unorm, {10, 10, 10, 2}, {20, 10, 0, 30}}},     // A2R10G10B10_UNORM_PACK32
    {62, {4, Uint, {10, 10, 10, 2}, {20, 10, 0, 30}}},      // A2R10G10B10_UINT_PACK32
    {64, {4, Unorm, {10, 10, 10, 2}, {0, 10, 20, 30}}},     // A2B10G10R10_UNORM_PACK32
    {68, {4, Uint, {10, 10, 10, 2}, {0, 10, 20, 30}}},      // A2B10G10R10_UINT_PACK32
    {70, {2, Unorm, {16}, {0}}},                            // R16_UNORM
    {71, {2, Snorm, {16}, {0}}},                            // R16_SNORM
    {74, {2, Uint, {16}, {0}}},                             // R16_UINT
    {75, {2, Sint, {16}, {0}}},                             // R16_SINT
    {76, {2, Float, {16}, {0}}},                            // R16_SFLOAT
    {77, {4, Unorm, {16, 16}, {0, 16}}},                    // R16G16_UNORM
    {78, {4, Snorm, {16, 16}, {0, 16}}},                    // R16G16_SNORM
    {81, {4, Uint, {16, 16}, {0, 16}}},                     // R16G16_UINT
    {82, {4, Sint, {16, 16}, {0, 16}}},                     // R16G16_SINT
    {83, {4, Float, {16, 16}, {0, 16}}},                    // R16G16_SFLOAT
    {91, {8, Unorm, {16, 16, 16, 16}, {0, 16, 32, 48}}},    // R16G16B16A16_UNORM
    {92, {8, Snorm, {16, 16, 16, 16}, {0, 16, 32, 48}}},    // R16G16B16A16_SNORM
    {95, {8, Uint, {16, 16, 16, 16}, {0, 16, 32, 48}}},     // R16G16B16A16_UINT
    {96, {8, Sint, {16, 16, 16, 16}, {0, 16, 32, 48}}},     // R16G16B16A16_SINT
    {97, {8, Float, {16, 16, 16, 16}, {0, 16, 32, 48}}},    // R16G16B16A16_SFLOAT
    {98, {4, Uint, {32}, {0}}},                             // R32_UINT
    {99, {4, Sint, {32}, {0}}},                             // R32_SINT
    {100, {4, Float, {32}, {0}}},                           // R32_SFLOAT
    {101, {8, Uint, {32, 32}, {0, 32}}},                    // R32G32_UINT
    {102, {8, Sint, {32, 32}, {0, 32}}},                    // R32G32_SINT
    {103, {8, Float, {32, 32}, {0, 32}}},                   // R32G32_SFLOAT
    {104, {12, Uint, {32, 32, 32}, {0, 32, 64}}},           // R32G32B32_UINT
    {105, {12, Sint, {32, 32, 32}, {0, 32, 64}}},           // R32G32B32_SINT
    {106, {12, Float, {32, 32, 32}, {0, 32, 64}}},          // R32G32B32_SFLOAT
    {107, {16, Uint, {32, 32, 32, 32}, {0, 32, 64, 96}}},   // R32G32B32A32_UINT
    {108, {16, Sint, {32, 32, 32, 32}, {0, 32, 64, 96}}},   // R32G32B32A32_SINT
    {109, {16, Float, {32, 32, 32, 32}, {0, 32, 64, 96}}},  // R32G32B32A32_SFLOAT
    {122, {4, Float, {11, 11, 10}, {0, 11, 22}}},           // B10G11R11_UFLOAT_PACK32
    {123, {4, SharedExponent, {9, 9, 9}, {0, 9, 18}}},      // E5B9G9R9_UFLOAT_PACK32
};

// Indexed by number, so that the optimiser folds a look-up of a constant with no loop to unroll.
struct LayoutIndex {
  static constexpr uint32_t kSize = 124;
  abi::TexelLayout layouts[kSize] = {};

  constexpr LayoutIndex() {
    for (const Format& format : kFormats) layouts[format.number] = format.layout;
  }
};

inline constexpr LayoutIndex kLayoutIndex;

// Of size 0 for an unknown format.
RL_INLINE const abi::TexelLayout& layoutOf(uint32_t format) {
  return kLayoutIndex.layouts[format < LayoutIndex::kSize ? format : 0];
}

// Calls `use` with the image's layout, which is a constant for the usual formats of frames and environment
// maps.
template <class Use>
RL_INLINE auto withLayout(const abi::ImageDescriptor& image, Use use) {
  constexpr uint32_t kBgraBytes = 44, kRgbaHalves = 97, kRgbaFloats = 109;
  [[clang::always_inline]] {
    if (image.format == kBgraBytes) return use(layoutOf(kBgraBytes));
    if (image.format == kRgbaHalves) return use(layoutOf(kRgbaHalves));
    if (image.format == kRgbaFloats) return use(layoutOf(kRgbaFloats));
    return use(image.texel);
  }
}

}  // namespace rl::shaderlib
