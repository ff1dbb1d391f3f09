// Opacity micromaps as a bottom level keeps them. It has a copy of its own, after its blocks.
//
// That section starts with one word for each geometry: the offset of its entries, or 0 if it has none. There
// is an entry for each triangle. Offsets count from the section's start.
#pragma once

#include <stdint.h>

namespace rl::abi {

constexpr uint32_t kMaxMicromapLevel = 12;

// The values are Vulkan's. The low bit alone is the state as a map of two states would give it.
enum MicroState : uint32_t { kMicroTransparent, kMicroOpaque, kMicroUnknownTransparent, kMicroUnknownOpaque };

// The layout of VkMicromapTriangleEXT.
struct MicromapEntry {
  uint32_t offset;  // of the states of 4^level microtriangles
  uint16_t level;
  uint16_t bitsPerState;
};

}  // namespace rl::abi
