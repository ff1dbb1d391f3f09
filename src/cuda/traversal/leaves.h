// Tests a ray against triangles and boxes, and commits or offers what it hits.
#pragma once

#include "cuda/traversal/levels.h"

namespace rl::cuda {

RL_INLINE uint32_t statusOf(const Slot& slot) {
  return (slot.query.state & abi::kStateStatusMask) >> abi::kStateStatusShift;
}

RL_INLINE uint32_t instanceFlagsOf(const Slot& slot) {
  return slot.instance >> abi::gpu::kInstanceFlagsShift;
}

RL_INLINE abi::Hit hitOn(const Slot& slot, uint32_t geometryWord, uint32_t primitive) {
  bool opaque =
      shaderlib::isOpaque(slot.query.flags, instanceFlagsOf(slot), geometryWord >> abi::kGeometryFlagsShift);
  return {
      .instance = slot.query.structure + abi::gpu::recordOffset(slot.instance & abi::gpu::kInstanceIndexMask),
      .geometry = geometryWord & abi::kGeometryIndexMask,
      .primitive = primitive,
      .flags = opaque * abi::kHitOpaque};
}

// One triangle of a pair, sheared.
struct Triangle {
  shaderlib::Point<float> corners[3];
  uint32_t geometryWord, primitiveWord;
};

// Gives false unless the ray's line crosses one of the pair. If it may cross both, the second stays in hand.
RL_INLINE bool findCrossed(Slot& slot, const Block& pair, Triangle& triangle) {
  using shaderlib::pick;
  auto corner = [&](uint32_t i) {
    auto at = [&](uint32_t axis) { return floatOf(pair.axes[axis][i]); };
    return shaderlib::shear(slot.ray.sheared, shaderlib::Point<float>{at(0), at(1), at(2)});
  };
  shaderlib::Point<float> a = corner(0), b = corner(1), c = corner(2), d = corner(3);
  bool first = (slot.visit == kVisitLeaf) & (shaderlib::clearanceOf(shaderlib::weigh(a, b, c)) >= 0);
  bool second = shaderlib::clearanceOf(shaderlib::weigh(c, d, a)) >= 0;
  slot.visit = first && second ? kVisitSecondTriangle : kVisitNothing;
  auto either = [&](const auto& p, const auto& q) {
    return shaderlib::Point<float>{pick(first, p.x, q.x), pick(first, p.y, q.y), pick(first, p.z, q.z)};
  };
  triangle = {{either(a, c), either(b, d), either(c, a)}, pair.last.x, first ? pair.last.y : pair.last.z};
  return first | second;
}

RL_INLINE shaderlib::ExactCrossing cross(const Triangle& triangle, float directionZ) {
  const auto& [a, b, c] = triangle.corners;
  shaderlib::Weights<float> weights = shaderlib::weigh(a, b, c);
  if (shaderlib::clearanceOf(weights) == 0) [[unlikely]]
    return shaderlib::crossExactly(triangle.corners, directionZ);
  float sum = shaderlib::sumOf(weights);
  return {true, weights, sum, shaderlib::distanceOf(weights, sum, a.z, b.z, c.z, directionZ)};
}

RL_INLINE abi::Hit triangleHit(const Slot& slot, const Triangle& triangle,
                               const shaderlib::ExactCrossing& crossing) {
  abi::Hit hit = hitOn(slot, triangle.geometryWord, triangle.primitiveWord & abi::kPrimitiveIndexMask);
  auto [first, second, third] = crossing.weights.of;
  // In reverse order, turning by the rotation undoes it.
  auto weights = rotated(first, third, second, triangle.primitiveWord >> abi::kRotationShift);
  hit.t = crossing.t;
  hit.u = magnitude(weights.z / crossing.sum);
  hit.v = magnitude(weights.y / crossing.sum);
  bool alongNormal = shaderlib::runsAlongNormal(crossing.sum, slot.ray.sheared.directionZ);
  hit.flags |= shaderlib::isBackFace(instanceFlagsOf(slot), alongNormal) * abi::kHitBackFace;
  return hit;
}

// Returns whether `hit` is a candidate.
RL_INLINE bool visitPair(Slot& slot, const Block& pair, abi::Hit& hit) {
  abi::QueryRecord& query = slot.query;
  Triangle triangle;
  if (!findCrossed(slot, pair, triangle)) return false;
  shaderlib::ExactCrossing crossing = cross(triangle, slot.ray.sheared.directionZ);
  if (!(crossing.inside & (crossing.t > larger(query.ray.tMin, 0.f)) & (crossing.t <= query.committed.t)))
    return false;
  hit = triangleHit(slot, triangle, crossing);
  if (!shaderlib::triangleCounts(query.flags, instanceFlagsOf(slot), hit, query.committed, statusOf(slot)))
    return false;
  if (!(hit.flags & abi::kHitOpaque)) return true;
  query.committed = hit;
  query.state = (query.state & ~abi::kStateStatusMask) | abi::kCommittedTriangle << abi::kStateStatusShift;
  if (query.flags & abi::kRayFirstHit) slot.visit = kVisitEnd;
  return false;
}

// A node's boxes are coarse, so this spares the shader most of the rays that miss.
RL_INLINE bool meetsBox(const Slot& slot, const Block& box) {
  const shaderlib::ShearedRay& ray = slot.ray.sheared;
  float speed = magnitude(ray.directionZ);
  float entry = larger(slot.query.ray.tMin, 0.f) * speed, exit = slot.query.committed.t * speed;
  auto clip = [&](uint32_t axis, float origin, float slope) {
    bool backwards = descends(slot.ray.pace[axis]);
    float lower = floatOf(box.axes[axis].x) - origin, upper = floatOf(box.axes[axis].y) - origin;
    float pace = reciprocal(larger(magnitude(slope), 0x1p-100f));
    entry = larger(entry, (backwards ? -upper : lower) * pace);
    exit = smaller(exit, (backwards ? -lower : upper) * pace);
  };
  clip(0, ray.origin.x, ray.slopeX);
  clip(1, ray.origin.y, ray.slopeY);
  clip(2, ray.origin.z, 1);
  return entry * (1 - kDistanceMargin) <= exit;
}

RL_INLINE bool visitBox(Slot& slot, const Block& box, abi::Hit& hit) {
  slot.visit = kVisitNothing;
  hit = hitOn(slot, box.last.x, box.last.y);
  hit.t = slot.query.committed.t;
  return meetsBox(slot, box) && !shaderlib::isCulledByOpacity(slot.query.flags, hit.flags & abi::kHitOpaque);
}

RL_INLINE bool isAtLeaf(const Slot& slot) {
  return (slot.visit | kVisitSecondTriangle) == kVisitSecondTriangle && slot.visit;
}

// Returns whether it has put a candidate in the record.
RL_INLINE bool visitLeaf(Slot& slot) {
  abi::QueryRecord& query = slot.query;
  Block leaf = loadBlock(slot);
  bool isBox = slot.instance & abi::gpu::kInstanceOfBoxes;
  abi::Hit hit{};  // an undefined value would hold registers round the whole loop
  if (!(isBox ? visitBox(slot, leaf, hit) : visitPair(slot, leaf, hit))) return false;
  query.potential = hit;
  query.objectRay = toObjectSpace(hit.instance, query.ray);
  query.state = (query.state & ~abi::kStateControlMask) | abi::kControlContinue |
                isBox * abi::kStateProceduralCandidate;
  return true;
}

}  // namespace rl::cuda
