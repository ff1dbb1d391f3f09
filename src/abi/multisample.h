// Each layer of a multisampled image holds one plane for each sample. A descriptor counts those planes as its
// layers: sample `s` of layer `l` is its layer `l * kSampleCount + s`.
#pragma once

#include <stdint.h>

namespace rl::abi {

// Of every multisampled image.
constexpr uint32_t kSampleCount = 4;

}  // namespace rl::abi
