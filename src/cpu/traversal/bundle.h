// New closest-hit rays with one Opening, origin and tMin, which the packets of both levels share.
#pragma once

#include "cpu/traversal/stream.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

// A bit for each ray of a bundle. Each eight form a group.
using RaySet = uint64_t;
constexpr size_t kBundleSize = 64, kBundleGroups = kBundleSize / 8;

inline void forEach(uint64_t set, const auto& visit) {
  for (; set; set &= set - 1) visit(size_t(__builtin_ctzll(set)));
}

inline LaneSet lanesOf(RaySet rays, size_t group) { return rays >> 8 * group & kAllLanes; }
inline RaySet raysOf(LaneSet lanes, size_t group) { return RaySet{lanes} << 8 * group; }

// Calls `visit(group, lanes)` for each group that has some of the rays.
inline void forEachGroup(RaySet rays, const auto& visit) {
  while (rays) {
    size_t group = __builtin_ctzll(rays) / 8;
    visit(group, lanesOf(rays, group));
    rays &= ~raysOf(kAllLanes, group);
  }
}

inline RaySet wholeGroupsOf(RaySet rays) {
  RaySet whole = 0;
  forEachGroup(rays, [&](size_t group, LaneSet) { whole |= raysOf(kAllLanes, group); });
  return whole;
}

struct Bundle {
  Slots slots;
  TriangleTests& triangleTests;
  Batch& underWay;  // gets the rays that leave a packet with no candidate
  size_t size;
  uint32_t rays[kBundleSize];
  Float8 tMax[kBundleGroups];

  // Rays mostly come in rows of eight. A group takes half of two rows, as those meet more leaves in common.
  void take(const uint32_t* from, size_t count) {
    size = count;
    for (size_t i = 0; i < count; i += 8) store(rays + i, load<Int8>(from + i));
    for (size_t i = 0; i + 16 <= count; i += 16) {
      store(rays + i + 4, load<Int4>(from + i + 8));
      store(rays + i + 8, load<Int4>(from + i + 4));
    }
  }

  Slot& operator[](size_t ray) const { return slots[rays[ray]]; }
  float& farLimitOf(size_t ray) { return reinterpret_cast<float*>(tMax)[ray]; }
};

}  // namespace rl::cpu::RL_INSTRUCTION_SET
