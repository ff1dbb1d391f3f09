// Tests a ray against a node's eight boxes, two at a time in half precision, and walks the children it meets.
#pragma once

#include "cuda/traversal/instructions.h"
#include "cuda/traversal/slot.h"

namespace rl::cuda {

using shaderlib::floatOf;
using shaderlib::fused;
using shaderlib::magnitude;
using shaderlib::pick;

// Slot::visit is one of these, plus abi::gpu::kGroupInTop for a child in the top level.
enum Visit : uint32_t {
  kVisitNothing = 0,
  kVisitLeaf = 1 << abi::gpu::kGroupUsedShift,
  kVisitNode = kVisitLeaf | 1 << abi::gpu::kGroupInnerShift,
  kVisitSecondTriangle = kVisitLeaf | 1,
  kVisitEnd = 1u << 31,
};

// Distances in a node are this many times its lengths along z, which lifts them out of half precision's
// coarsest numbers. With the largest pace they still fit.
constexpr float kLeastPace = 16;
constexpr float kMostPace = kLeastPace * 2048;

// Half precision misplaces a ray by up to 1/8 step on each axis. Across z it adds up to 1/4 step times the
// slope, or 1/8 step where the pace is capped. So boxes are widened across z, and lengthened along the ray.
constexpr float kMarginAcross = 0.255f * abi::gpu::kStep;
constexpr float kMarginAlong = 0.13f * abi::gpu::kStep;
// They are also lengthened by this share of the way, for single precision here and in the triangle test.
constexpr float kDistanceMargin = 0x1p-20f;

// A node or a leaf, with its axes in the ray's order.
struct Block {
  Row axes[3];
  Row last;
};

template <class T>
RL_INLINE shaderlib::Point<T> rotated(T x, T y, T z, uint32_t axisX) {
  bool one = axisX == 1, two = axisX == 2;
  return {pick(one, y, pick(two, z, x)), pick(one, z, pick(two, x, y)), pick(one, x, pick(two, y, z))};
}

RL_INLINE Block loadBlock(const Slot& slot) {
  auto axis = [&](uint32_t i) { return loadRow(slot.structure, slot.row + slot.ray.axes[i]); };
  return {{axis(0), axis(1), axis(2)}, loadRow(slot.structure + 3 * abi::gpu::kRowSize, slot.row)};
}

// The ray from where it reaches a node's grid along z, or from tMin if that is later. It meets a plane at
// `plane * pace + offset`.
struct GridRay {
  Half2 offsets[3];  // for near planes, then far ones
  Half2 limit;
};

RL_INLINE GridRay toGrid(const Slot& slot, Row origin) {
  const shaderlib::ShearedRay& ray = slot.ray.sheared;
  float scale = abi::gpu::scaleOf(origin.z), sign = slot.ray.pace[2] / kLeastPace;
  auto corner = rotated(floatOf(origin.x), floatOf(origin.y), floatOf(origin.z), slot.ray.axes[0]);
  float x = fused(ray.origin.x, scale, -corner.x), y = fused(ray.origin.y, scale, -corner.y),
        z = fused(ray.origin.z, scale, -corner.z);

  constexpr float kMiddle = abi::gpu::kLastPlane * abi::gpu::kStep / 2;
  float speed = magnitude(ray.directionZ) * scale;
  float start = larger(fused(sign, kMiddle - z, -kMiddle), larger(slot.query.ray.tMin, 0.f) * speed);
  float travel = sign * start, along = fused(start, kDistanceMargin * kLeastPace, kMarginAlong * kLeastPace);
  auto offsets = [&](float position, uint32_t axis) {
    float pace = slot.ray.pace[axis],
          margin = axis == 2 ? along : fused(magnitude(pace), kMarginAcross, along);
    return toHalves(fused(-position, pace, -margin), fused(-position, pace, margin));
  };
  float limit = fused(fused(slot.query.committed.t, speed, -start), kLeastPace, along);
  return {{offsets(fused(-travel, ray.slopeX, x), 0), offsets(fused(-travel, ray.slopeY, y), 1),
           offsets(z + travel, 2)},
          toHalves(limit, limit)};
}

// Values of LevelRay::nearBytes.
constexpr uint32_t kLowerPlanes = 0x4140, kUpperPlanes = 0x4342;

// Gives a waiting mask. Rounding the distances cannot reverse their order, and a NaN counts as a hit.
RL_INLINE uint32_t testBoxes(const Slot& slot, const Block& node) {
  const LevelRay& ray = slot.ray;
  GridRay grid = toGrid(slot, node.last);
  Half2 paceXy = toHalves(ray.pace[0], ray.pace[1]);
  Half2 paces[] = {paceXy.xx, paceXy.yy, toHalves(ray.pace[2], ray.pace[2])};
  uint32_t hits = 0xff;
#pragma unroll
  for (uint32_t pair = 0; pair < 4; ++pair) {
    auto planes = [&](uint32_t axis, uint32_t flip) {
      return __builtin_bit_cast(Half2, pickBytes(node.axes[axis][pair], 0, ray.nearBytes[axis] ^ flip));
    };
    auto near = [&](uint32_t axis) {
      return __builtin_elementwise_fma(planes(axis, 0), paces[axis], grid.offsets[axis].xx);
    };
    auto far = [&](uint32_t axis) {
      return __builtin_elementwise_fma(planes(axis, kLowerPlanes ^ kUpperPlanes), paces[axis],
                                       grid.offsets[axis].yy);
    };
    Half2 entry = larger(larger(near(0), near(1)), fusedOrZero(planes(2, 0), paces[2], grid.offsets[2].xx));
    Half2 exit = smaller(smaller(smaller(far(0), far(1)), far(2)), grid.limit);
    hits = subtractWhereGreater(hits, entry, exit, ray.slotBits[pair / 2], pair % 2);
  }
  return hits;
}

RL_INLINE bool hasWaiting(const abi::gpu::Group& group) {
  return group.bits >= 1 << abi::gpu::kGroupWaitingShift;
}

RL_INLINE bool isAtNode(const Slot& slot) {
  return slot.visit == (kVisitNode | (slot.ray.groupBits & abi::gpu::kGroupInTop));
}

// The stack grows by one group at most for each node on the path.
RL_INLINE void visitNode(Slot& slot, Stack& stack) {
  Block node = loadBlock(slot);
  uint32_t hits = testBoxes(slot, node);
  uint32_t masks = pickBytes(slot.ray.groupBits, pickBytes(node.last.x, node.last.y, 0x40), 0x540);
  if (hasWaiting(slot.group)) stack.groups[slot.depth++] = {slot.group.firstRow, slot.group.bits};
  slot.group = {node.last.w, pickBytes(masks, hits, 0x4210)};
}

// Takes the nearest waiting child in hand. With a wide margin a ray can meet an unused slot, which gives
// kVisitNothing.
RL_INLINE void takeNext(Slot& slot, const Stack& stack) {
  using namespace abi::gpu;
  bool exhausted = !hasWaiting(slot.group), ends = exhausted && slot.depth == 0;
  if (exhausted && !ends) {
    Stack::Entry entry = stack.groups[--slot.depth];
    slot.group = {entry.x, entry.y};
  }
  constexpr uint32_t kUsed = 0xff << kGroupUsedShift;
  uint32_t bits = slot.group.bits, highest = highestBitOf(bits);
  uint32_t child = (highest ^ bits) & kGroupOctantMask;
  slot.group.bits = bits ^ 1u << (highest & 31);
  slot.row = slot.group.firstRow + kRowsPerBlock * __builtin_popcount(bits & kUsed & ~(kUsed << child));
  slot.visit = ends ? kVisitEnd : (bits >> child & kVisitNode) | (bits & kGroupInTop);
}

}  // namespace rl::cuda
