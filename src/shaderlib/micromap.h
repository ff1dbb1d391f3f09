// Looks a hit up in an opacity micromap.
//
// Functions are static because the CPU traverser includes them once for each instruction set.
#pragma once

#include "abi/bvh.h"
#include "abi/micromap.h"
#include "shaderlib/intersection.h"

namespace rl::shaderlib {

// The place of the microtriangle at (u, v) on Vulkan's curve. That visits the quarters of triangle abc in the
// order (a, ab, ca), (ca, bc, ab), (ab, b, bc), (bc, ca, c), where ab is the middle of that edge.
static inline uint32_t microtriangleAt(float u, float v, uint32_t level) {
  const uint32_t last = (1u << level) - 1;
  const float scale = float(last + 1), finerU = lesser(u, 1.f) * scale, finerV = lesser(v, 1.f) * scale;
  // The corners' weights as binary fractions, whose leading bits tell the quarter.
  uint32_t c = lesser(uint32_t(finerV), last), b = lesser(uint32_t(finerU), last - c), a = last - b - c;
  a -= a != 0 && (finerU - float(b)) + (finerV - float(c)) >= 1;
  uint32_t index = 0;
  for (uint32_t bit = level; bit-- > 0;) {
    uint32_t isMiddle = ~(a | b | c) >> bit & 1, isTurned = isMiddle | (c >> bit & 1);
    index = 4 * index + 2 * ((b | c) >> bit & 1) + isTurned;
    uint32_t exchange = (a ^ b) & -isTurned;
    a ^= exchange ^ -isMiddle;
    b ^= exchange ^ -isMiddle;
    c ^= -isMiddle;
  }
  return index;
}

static constexpr bool usesMicromap(uint32_t instanceFlags, uint32_t geometryFlags) {
  return (geometryFlags & abi::kGeometryHasMicromap) && !(instanceFlags & abi::kInstanceNoMicromaps);
}

// `hit` is one of a geometry that has a micromap.
static inline abi::MicroState microStateOf(const abi::StructureHeader& bottom, const abi::Hit& hit,
                                           uint32_t rayFlags, uint32_t instanceFlags) {
  const uint8_t* section = reinterpret_cast<const uint8_t*>(&bottom) + bottom.micromaps;
  const uint8_t* entries = section + reinterpret_cast<const uint32_t*>(section)[hit.geometry];
  auto [offset, level, bitsPerState] = reinterpret_cast<const abi::MicromapEntry*>(entries)[hit.primitive];
  uint32_t bit = microtriangleAt(hit.u, hit.v, level) * bitsPerState;
  bool hasTwoStates = bitsPerState == 1 || (rayFlags & abi::kRayTwoStateMicromaps) ||
                      (instanceFlags & abi::kInstanceTwoStateMicromaps);
  return abi::MicroState(section[offset + bit / 8] >> bit % 8 & (hasTwoStates ? 1 : 3));
}

}  // namespace rl::shaderlib
