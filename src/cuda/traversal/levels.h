// Prepares a ray for the top level and for each instance that it enters.
#pragma once

#include "cuda/traversal/nodes.h"
#include "shaderlib/candidates.h"

namespace rl::cuda {

// Shaders and the CPU repeat this arithmetic, so its order is fixed. `matrix` is an address.
RL_INLINE abi::Ray toObjectSpace(uint64_t matrix, const abi::Ray& ray) {
  abi::Ray moved = ray;
  const float *o = ray.origin, *d = ray.direction;
#pragma unroll
  for (uint32_t axis = 0; axis < 3; ++axis) {
    FloatRow m = asFloats(loadRow(matrix, axis));
    moved.origin[axis] = fused(m.x, o[0], fused(m.y, o[1], fused(m.z, o[2], m.w)));
    moved.direction[axis] = fused(m.x, d[0], fused(m.y, d[1], m.z * d[2]));
  }
  return moved;
}

RL_INLINE bool descends(float direction) { return shaderlib::bitsOf(direction) & shaderlib::kSignBit; }

RL_INLINE float paceOf(float slope, float direction) {
  float pace = smaller(reciprocal(magnitude(slope)) * kLeastPace, kMostPace);
  return __builtin_copysignf(float(_Float16(pace)), direction);
}

// Whether shaderlib::quotient can divide by it.
RL_INLINE bool isModerate(float value) {
  return magnitude(value) >= 0x1p-126f && magnitude(value) <= 0x1p126f;
}

// Fails for a ray that is not finite or has no direction.
RL_INLINE bool prepare(LevelRay& level, const abi::Ray& ray, uint32_t levelBit) {
  const float *o = ray.origin, *d = ray.direction;
  float longest = larger(magnitude(d[1]), magnitude(d[2]));
  uint32_t axisX = shaderlib::pick(magnitude(d[0]) >= longest, 1u, magnitude(d[1]) == longest ? 2u : 0u);
  auto direction = rotated(d[0], d[1], d[2], axisX);
  auto axes = rotated(0u, 1u, 2u, axisX);
  float slopeX = shaderlib::quotient(direction.x, -direction.z),
        slopeY = shaderlib::quotient(direction.y, -direction.z);
  uint32_t octant = !descends(d[0]) | !descends(d[1]) << 1 | !descends(d[2]) << 2;
  auto nearBytes = [](float along) { return descends(along) ? kUpperPlanes : kLowerPlanes; };
  auto slotBits = [&](uint32_t slots) { return pickBytes(0x08040201, 0x80402010, slots ^ octant * 0x1111); };
  level = {{rotated(o[0], o[1], o[2], axisX), slopeX, slopeY, direction.z},
           {paceOf(slopeX, direction.x), paceOf(slopeY, direction.y),
            __builtin_copysignf(kLeastPace, direction.z)},
           {axes.x, axes.y, axes.z},
           {nearBytes(direction.x), nearBytes(direction.y), nearBytes(direction.z)},
           {slotBits(0x3210), slotBits(0x7654)},
           octant | levelBit};
  float size = magnitude(o[0]) + magnitude(o[1]) + magnitude(o[2]);
  return size + (slopeX + slopeY) < shaderlib::kInfinity && isModerate(direction.z);
}

RL_INLINE bool isAtLevelChange(const Slot& slot) {
  return slot.visit & abi::gpu::kGroupInTop && !isAtNode(slot);
}

// Enters the instance in hand, or returns to the top level for the node in hand. So a ray that goes from one
// instance to the next is never prepared for the top level in between.
RL_INLINE void changeLevel(Slot& slot) {
  using namespace abi::gpu;
  const abi::QueryRecord& query = slot.query;
  abi::Ray ray = query.ray;
  uint64_t structure = query.structure;
  uint32_t levelBit = kGroupInTop;
  bool enters = slot.visit == (kVisitNode | kGroupInTop);
  if (slot.visit == (kVisitLeaf | kGroupInTop)) {
    uint64_t leaf = query.structure + uint64_t{slot.row} * kRowSize;
    Row last = loadRow(leaf, 3);
    ray = toObjectSpace(leaf, ray);
    structure = uint64_t{last.y} << 32 | last.x;
    levelBit = 0;
    slot.instance = last.z;
    slot.row = kBottomRootRow;
    enters = shaderlib::entersInstance(query.mask, last.w >> 8) &&
             !shaderlib::skipsLeaves(query.flags,
                                     last.z & kInstanceOfBoxes ? abi::kChildBox : abi::kChildTriangles);
  }
  slot.structure = structure;
  enters &= prepare(slot.ray, ray, levelBit);
  slot.visit = enters ? kVisitNode | levelBit : kVisitNothing;
}

}  // namespace rl::cuda
