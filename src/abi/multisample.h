// Only drawing and multisampled storage images can make the samples of a texel differ, and no device has
// either. So a multisampled image keeps one value for each texel.
#pragma once

#include <stdint.h>

namespace rl::abi {

// Of every multisampled image.
constexpr uint32_t kSampleCount = 4;

}  // namespace rl::abi
