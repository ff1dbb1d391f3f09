#include "frontend/spirv/image_formats.h"

#include <vulkan/vulkan_core.h>

#include "frontend/spirv/failure.h"

namespace rl::spirv {

uint32_t vulkanFormatOf(spv::ImageFormat format) {
  using enum spv::ImageFormat;
  switch (format) {
      // clang-format off
    case Unknown: return VK_FORMAT_UNDEFINED;
    case Rgba32f: return VK_FORMAT_R32G32B32A32_SFLOAT;
    case Rgba16f: return VK_FORMAT_R16G16B16A16_SFLOAT;
    case R32f: return VK_FORMAT_R32_SFLOAT;
    case Rgba8: return VK_FORMAT_R8G8B8A8_UNORM;
    case Rgba8Snorm: return VK_FORMAT_R8G8B8A8_SNORM;
    case Rg32f: return VK_FORMAT_R32G32_SFLOAT;
    case Rg16f: return VK_FORMAT_R16G16_SFLOAT;
    case R11fG11fB10f: return VK_FORMAT_B10G11R11_UFLOAT_PACK32;
    case R16f: return VK_FORMAT_R16_SFLOAT;
    case Rgba16: return VK_FORMAT_R16G16B16A16_UNORM;
    case Rgb10A2: return VK_FORMAT_A2B10G10R10_UNORM_PACK32;
    case Rg16: return VK_FORMAT_R16G16_UNORM;
    case Rg8: return VK_FORMAT_R8G8_UNORM;
    case R16: return VK_FORMAT_R16_UNORM;
    case R8: return VK_FORMAT_R8_UNORM;
    case Rgba16Snorm: return VK_FORMAT_R16G16B16A16_SNORM;
    case Rg16Snorm: return VK_FORMAT_R16G16_SNORM;
    case Rg8Snorm: return VK_FORMAT_R8G8_SNORM;
    case R16Snorm: return VK_FORMAT_R16_SNORM;
    case R8Snorm: return VK_FORMAT_R8_SNORM;
    case Rgba32i: return VK_FORMAT_R32G32B32A32_SINT;
    case Rgba16i: return VK_FORMAT_R16G16B16A16_SINT;
    case Rgba8i: return VK_FORMAT_R8G8B8A8_SINT;
    case R32i: return VK_FORMAT_R32_SINT;
    case Rg32i: return VK_FORMAT_R32G32_SINT;
    case Rg16i: return VK_FORMAT_R16G16_SINT;
    case Rg8i: return VK_FORMAT_R8G8_SINT;
    case R16i: return VK_FORMAT_R16_SINT;
    case R8i: return VK_FORMAT_R8_SINT;
    case Rgba32ui: return VK_FORMAT_R32G32B32A32_UINT;
    case Rgba16ui: return VK_FORMAT_R16G16B16A16_UINT;
    case Rgba8ui: return VK_FORMAT_R8G8B8A8_UINT;
    case R32ui: return VK_FORMAT_R32_UINT;
    case Rgb10a2ui: return VK_FORMAT_A2B10G10R10_UINT_PACK32;
    case Rg32ui: return VK_FORMAT_R32G32_UINT;
    case Rg16ui: return VK_FORMAT_R16G16_UINT;
    case Rg8ui: return VK_FORMAT_R8G8_UINT;
    case R16ui: return VK_FORMAT_R16_UINT;
    case R8ui: return VK_FORMAT_R8_UINT;
    case R64ui: return VK_FORMAT_R64_UINT;
    case R64i: return VK_FORMAT_R64_SINT;
    // clang-format on
    default:
      refuse("image format ", unsigned(format));
  }
}

}  // namespace rl::spirv
