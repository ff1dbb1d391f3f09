#pragma once

#include <cstdint>

#include "frontend/spirv/names.h"

namespace rl::spirv {

// A VkFormat; 0 for Unknown.
uint32_t vulkanFormatOf(spv::ImageFormat format);

}  // namespace rl::spirv
