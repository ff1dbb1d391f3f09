// Tests a ray against triangles and boxes, and commits or offers what it hits.
#pragma once

#include "cpu/traversal/slot.h"
#include "shaderlib/candidates.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

using shaderlib::Crossing;
using shaderlib::Point;

// The triangles of the leaf in hand that a ray may have hit.
struct LeafTest {
  Float8 weights[3];
  Float8 sum;
  Float8 t;
  Slot* slot;
  uint32_t lanes;
  uint32_t unsureLanes;  // where the ray may be on an edge
};

template <class Real>
Point<Real> shearedCorner(const Slot& slot, uint32_t offset) {
  const TriangleRay& ray = slot.triangleRay;
  auto row = [&](uint32_t axis) { return load<Real>(slot.inHand + ray.rows[axis] + offset); };
  return shaderlib::shear(ray.sheared, Point<Real>{row(0), row(1), row(2)});
}

[[gnu::always_inline]] inline void testLeaf(Slot& slot, LeafTest& test) {
  Point<Float8> a = shearedCorner<Float8>(slot, 0), b = shearedCorner<Float8>(slot, sizeof(Float8));
  Point<Float8> c{swapHalves(a.x), swapHalves(a.y), swapHalves(a.z)};
  Crossing<Float8> crossing = shaderlib::cross(a, b, c, slot.triangleRay.sheared.directionZ);
  // The weight nearest to zero if all have one sign, and negative otherwise.
  Float8 clearance = shaderlib::greater(crossing.least, -crossing.greatest);
  Int8 inRange = (crossing.t > slot.tMin) & (crossing.t <= slot.tMax);
  Int8 unsure = clearance == 0;
  test = {{crossing.weights[0], crossing.weights[1], crossing.weights[2]},
          crossing.sum,
          crossing.t,
          &slot,
          signsOf(((clearance > 0) & inRange) | unsure),
          signsOf(unsure)};
}

[[gnu::noinline]] inline void settleUnsureLanes(LeafTest& test) {
  const Slot& slot = *test.slot;
  for (uint32_t lanes = test.unsureLanes; lanes; lanes &= lanes - 1) {
    uint32_t lane = __builtin_ctz(lanes);
    auto corner = [&](uint32_t index) { return shearedCorner<float>(slot, index * sizeof(float)); };
    Crossing<float> crossing;
    if (shaderlib::crossExactly({corner(lane), corner(lane + 8), corner(lane ^ abi::kPairsPerLeaf)},
                                slot.triangleRay.sheared.directionZ, crossing) &&
        crossing.t > slot.tMin && crossing.t <= slot.tMax) {
      for (uint32_t i = 0; i < 3; ++i) test.weights[i][lane] = crossing.weights[i];
      test.sum[lane] = crossing.sum;
      test.t[lane] = crossing.t;
    } else {
      test.lanes &= ~(1u << lane);
    }
  }
}

inline uint32_t nearestLane(Float8 t, uint32_t lanes) {
  Int8 distances = (Int8(lanes) & Int8{1, 2, 4, 8, 16, 32, 64, 128}) != 0 ? asOrdered(t) : Int8(INT32_MAX);
  Int8 least = min(distances, distances.s45670123);
  least = min(least, least.s23016745);
  return __builtin_ctz(signsOf(distances == min(least, least.s10325476)));
}

inline abi::Hit hitOn(const Slot& slot, uint32_t geometryWord, uint32_t primitive) {
  bool opaque = shaderlib::isOpaque(slot.query.flags, slot.instance->info.flags,
                                    geometryWord >> abi::kGeometryFlagsShift);
  return {.instance = reinterpret_cast<uint64_t>(&slot.instance->info),
          .geometry = geometryWord & abi::kGeometryIndexMask,
          .primitive = primitive,
          .flags = opaque * abi::kHitOpaque};
}

[[gnu::always_inline]] inline abi::Hit triangleHit(const LeafTest& test, uint32_t lane) {
  const Slot& slot = *test.slot;
  const auto& leaf = *reinterpret_cast<const abi::TriangleLeaf*>(slot.inHand);
  auto laneOf = [&](const Float8& v) { return reinterpret_cast<const float*>(&v)[lane]; };
  abi::Hit hit = hitOn(slot, leaf.geometries[lane], leaf.primitives[lane] & abi::kPrimitiveIndexMask);
  uint32_t rotation = leaf.primitives[lane] >> abi::kRotationShift;
  float sum = laneOf(test.sum);
  hit.t = laneOf(test.t);
  hit.u = abs(laneOf(test.weights[0b10'00'01 >> 2 * rotation & 3]) / sum);
  hit.v = abs(laneOf(test.weights[2 - rotation]) / sum);
  bool alongNormal = shaderlib::runsAlongNormal(sum, slot.triangleRay.sheared.directionZ);
  hit.flags |= shaderlib::isBackFace(slot.instance->info.flags, alongNormal) * abi::kHitBackFace;
  return hit;
}

inline bool counts(const Slot& slot, const abi::Hit& hit) {
  uint32_t flags = slot.query.flags;
  if (shaderlib::isCulledByOpacity(flags, hit.flags & abi::kHitOpaque) ||
      shaderlib::isCulledByFacing(flags, slot.instance->info.flags, hit.flags & abi::kHitBackFace))
    return false;
  return hit.t < slot.tMax ||
         (statusOf(slot) == abi::kCommittedTriangle && shaderlib::winsTie(hit, slot.query.committed));
}

// Takes the triangles from near to far. Returns whether the ray goes on in this call.
template <bool FirstHit>
[[gnu::always_inline]] inline bool decideTriangles(LeafTest& test) {
  if (test.unsureLanes) [[unlikely]]
    settleUnsureLanes(test);
  Slot& slot = *test.slot;
  for (uint32_t lanes = test.lanes; lanes;) {
    uint32_t lane = FirstHit ? __builtin_ctz(lanes) : nearestLane(test.t, lanes);
    lanes &= ~(1u << lane);
    abi::Hit hit = triangleHit(test, lane);
    if (!counts(slot, hit)) continue;
    if (!(hit.flags & abi::kHitOpaque)) {
      offer(slot, hit, 0, lanes);
      return false;
    }
    slot.query.committed = hit;
    setStatus(slot, abi::kCommittedTriangle);
    if (FirstHit) return false;
    shorten(slot, hit.t);
    lanes &= signsOf(test.t <= hit.t);
  }
  return true;
}

// Returns whether the ray goes on in this call.
inline bool decideBox(Slot& slot) {
  const auto& record = *reinterpret_cast<const abi::BoxRecord*>(slot.inHand);
  abi::Hit hit = hitOn(slot, record.geometry, record.primitive);
  if (shaderlib::isCulledByOpacity(slot.query.flags, hit.flags & abi::kHitOpaque)) return true;
  hit.t = slot.tMax;
  offer(slot, hit, abi::kStateProceduralCandidate, 0);
  return false;
}

}  // namespace rl::cpu::RL_INSTRUCTION_SET
