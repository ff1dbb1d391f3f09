// Tests a ray against triangles and boxes, and commits or offers what it hits.
#pragma once

#include "cpu/traversal/queue.h"
#include "cpu/traversal/slot.h"
#include "shaderlib/candidates.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

using shaderlib::Point;

// A ray and the triangles of its leaf in hand.
struct LeafTest {
  shaderlib::Weights<Float8> weights;
  Float8 firstZ, secondZ;
  Float8 sum, t;
  Slot* slot;
  uint32_t lanes;  // that it may hit
};

template <class Real>
Point<Real> shearedCorner(const Slot& slot, uint32_t offset) {
  const TriangleRay& ray = slot.triangleRay;
  auto row = [&](uint32_t axis) { return load<Real>(slot.inHand + ray.rows[axis] + offset); };
  return shaderlib::shear(ray.sheared, Point<Real>{row(0), row(1), row(2)});
}

// Finds the triangles that the ray's line may cross.
inline void testEdges(Slot& slot, LeafTest& test) {
  Point<Float8> a = shearedCorner<Float8>(slot, 0), b = shearedCorner<Float8>(slot, sizeof(Float8));
  test.weights = shaderlib::weigh(a, b, {swapHalves(a.x), swapHalves(a.y)});
  test.firstZ = a.z;
  test.secondZ = b.z;
  test.slot = &slot;
  test.lanes = signsOf(shaderlib::clearanceOf(test.weights) >= 0);
}

[[gnu::noinline]] inline void settleExactly(LeafTest& test, uint32_t lanes) {
  const Slot& slot = *test.slot;
  auto corner = [&](uint32_t index) { return shearedCorner<float>(slot, index * sizeof(float)); };
  for (; lanes; lanes &= lanes - 1) {
    uint32_t lane = __builtin_ctz(lanes);
    shaderlib::ExactCrossing exact =
        shaderlib::crossExactly({corner(lane), corner(lane + 8), corner(lane ^ abi::kPairsPerLeaf)},
                                slot.triangleRay.sheared.directionZ);
    for (uint32_t i = 0; i < 3; ++i) test.weights.of[i][lane] = exact.weights.of[i];
    test.sum[lane] = exact.sum;
    test.t[lane] = exact.inside ? exact.t : -1;
  }
}

// Keeps those that the ray does cross, within its range.
inline void testDistances(LeafTest& test) {
  const Slot& slot = *test.slot;
  uint32_t onEdges = signsOf(shaderlib::clearanceOf(test.weights) == 0);
  test.sum = shaderlib::sumOf(test.weights);
  test.t = shaderlib::distanceOf(test.weights, test.sum, test.firstZ, test.secondZ, swapHalves(test.firstZ),
                                 slot.triangleRay.sheared.directionZ);
  if (onEdges) [[unlikely]]
    settleExactly(test, onEdges);
  test.lanes &= signsOf((test.t > slot.tMin()) & (test.t <= slot.tMax()));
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

inline abi::Hit triangleHit(const LeafTest& test, uint32_t lane) {
  const Slot& slot = *test.slot;
  const auto& leaf = *reinterpret_cast<const abi::TriangleLeaf*>(slot.inHand);
  auto laneOf = [&](const Float8& v) { return reinterpret_cast<const float*>(&v)[lane]; };
  abi::Hit hit = hitOn(slot, leaf.geometries[lane], leaf.primitives[lane] & abi::kPrimitiveIndexMask);
  uint32_t rotation = leaf.primitives[lane] >> abi::kRotationShift;
  float sum = laneOf(test.sum);
  hit.t = laneOf(test.t);
  hit.u = abs(laneOf(test.weights.of[0b10'00'01 >> 2 * rotation & 3]) / sum);
  hit.v = abs(laneOf(test.weights.of[2 - rotation]) / sum);
  bool alongNormal = shaderlib::runsAlongNormal(sum, slot.triangleRay.sheared.directionZ);
  hit.flags |= shaderlib::isBackFace(slot.instance->info.flags, alongNormal) * abi::kHitBackFace;
  return hit;
}

inline bool counts(const Slot& slot, const abi::Hit& hit) {
  return shaderlib::triangleCounts(slot.query.flags, slot.instance->info.flags, hit, slot.query.committed,
                                   statusOf(slot));
}

// Takes the triangles from near to far. Returns whether the ray goes on in this call.
template <bool FirstHit>
inline bool decideTriangles(LeafTest& test) {
  Slot& slot = *test.slot;
  for (uint32_t lanes = test.lanes; lanes;) {
    uint32_t lane = __builtin_ctz(lanes);
    if (!FirstHit && (lanes & (lanes - 1))) [[unlikely]]
      lane = nearestLane(test.t, lanes);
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
    if (lanes) lanes &= signsOf(test.t <= hit.t);
  }
  return true;
}

// Empties `rays`, whose slots have a leaf in hand. Calls `pass(slot, goesOn)` for each, with true once at
// most. Each stage is a loop of its own, since short chains of results overlap better than long ones.
template <bool FirstHit, class Ray, size_t Capacity>
inline void visitLeaves(Queue<Ray, Capacity>& rays, const auto& slotOf, const auto& pass) {
  LeafTest tests[Capacity];
  LeafTest* end = tests;
  rays.drain([&](Ray& ray) { testEdges(slotOf(ray), *end++); });
  Queue<LeafTest, Capacity> crossed, hit;
  auto sift = [&](LeafTest& test, auto& next) {
    bool any = test.lanes != 0;
    next.add(&test, any);
    pass(*test.slot, !any);
  };
  {
    Appender next(crossed);
    for (LeafTest* test = tests; test != end; ++test) sift(*test, next);
  }
  {
    Appender next(hit);
    crossed.drain([&](LeafTest& test) {
      testDistances(test);
      sift(test, next);
    });
  }
  hit.drain([&](LeafTest& test) { pass(*test.slot, decideTriangles<FirstHit>(test)); });
}

// Returns whether the ray goes on in this call.
inline bool decideBox(Slot& slot) {
  const auto& record = *reinterpret_cast<const abi::BoxRecord*>(slot.inHand);
  abi::Hit hit = hitOn(slot, record.geometry, record.primitive);
  if (shaderlib::isCulledByOpacity(slot.query.flags, hit.flags & abi::kHitOpaque)) return true;
  hit.t = slot.tMax();
  offer(slot, hit, abi::kStateProceduralCandidate, 0);
  return false;
}

}  // namespace rl::cpu::RL_INSTRUCTION_SET
