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

// A pair of triangles in the ray's sheared space.
class ShearedPair {
 public:
  RL_INLINE ShearedPair(const shaderlib::ShearedRay& ray, const Block& pair)
      : a_(corner(ray, pair, 0)),
        b_(corner(ray, pair, 1)),
        c_(corner(ray, pair, 2)),
        d_(corner(ray, pair, 3)),
        first_(shaderlib::weigh(a_, b_, c_)),
        second_(shaderlib::weigh(c_, d_, a_)) {}

  RL_INLINE float clearance(bool first) const {
    return pick(first, shaderlib::clearanceOf(first_), shaderlib::clearanceOf(second_));
  }

  // For a triangle whose clearance is not negative.
  RL_INLINE shaderlib::ExactCrossing cross(bool first, float directionZ) const {
    auto weight = [&](uint32_t i) { return pick(first, first_.of[i], second_.of[i]); };
    auto either = [&](const Corner& p, const Corner& q) {
      return Corner{pick(first, p.x, q.x), pick(first, p.y, q.y), pick(first, p.z, q.z)};
    };
    shaderlib::Weights<float> weights{weight(0), weight(1), weight(2)};
    float sum = shaderlib::sumOf(weights);
    Corner a = either(a_, c_), b = either(b_, d_), c = either(c_, a_);
    if (clearance(first) == 0 || !isModerate(sum)) [[unlikely]]
      return shaderlib::crossExactly({a, b, c}, directionZ);
    return {true, weights, sum, shaderlib::distanceOf(weights, sum, a.z, b.z, c.z, directionZ)};
  }

 private:
  using Corner = shaderlib::Point<float>;

  RL_INLINE static Corner corner(const shaderlib::ShearedRay& ray, const Block& pair, uint32_t i) {
    return shaderlib::shear(
        ray, Corner{floatOf(pair.axes[0][i]), floatOf(pair.axes[1][i]), floatOf(pair.axes[2][i])});
  }

  Corner a_, b_, c_, d_;
  shaderlib::Weights<float> first_, second_;
};

RL_INLINE abi::Hit triangleHit(const Slot& slot, uint32_t geometryWord, uint32_t primitiveWord,
                               const shaderlib::ExactCrossing& crossing) {
  abi::Hit hit = hitOn(slot, geometryWord, primitiveWord & abi::kPrimitiveIndexMask);
  auto [first, second, third] = crossing.weights.of;
  // In reverse order, turning by the rotation undoes it.
  auto weights = rotated(first, third, second, primitiveWord >> abi::kRotationShift);
  hit.t = crossing.t;
  hit.u = magnitude(shaderlib::quotient(weights.z, crossing.sum));
  hit.v = magnitude(shaderlib::quotient(weights.y, crossing.sum));
  bool alongNormal = shaderlib::runsAlongNormal(crossing.sum, slot.ray.sheared.directionZ);
  hit.flags |= shaderlib::isBackFace(instanceFlagsOf(slot), alongNormal) * abi::kHitBackFace;
  return hit;
}

// Returns whether `hit` is a candidate. If the ray may cross both triangles, the second stays in hand.
RL_INLINE bool visitPair(Slot& slot, const Block& pair, abi::Hit& hit) {
  abi::QueryRecord& query = slot.query;
  ShearedPair sheared(slot.ray.sheared, pair);
  bool first = sheared.clearance(true) >= 0 && slot.visit == kVisitLeaf,
       second = sheared.clearance(false) >= 0;
  slot.visit = first && second ? kVisitSecondTriangle : kVisitNothing;
  if (!first && !second) return false;
  shaderlib::ExactCrossing crossing = sheared.cross(first, slot.ray.sheared.directionZ);
  if (!(crossing.inside & (crossing.t > larger(query.ray.tMin, 0.f)) & (crossing.t <= query.committed.t)))
    return false;
  hit = triangleHit(slot, pair.last.x, first ? pair.last.y : pair.last.z, crossing);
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

RL_INLINE bool isAtLeaf(const Slot& slot) { return (slot.visit | 1) == kVisitSecondTriangle; }

// Calls `onCandidate` once the record describes a candidate.
template <class OnCandidate>
RL_INLINE void visitLeaf(Slot& slot, const OnCandidate& onCandidate) {
  abi::QueryRecord& query = slot.query;
  Block leaf = loadBlock(slot);
  bool isBox = slot.instance & abi::gpu::kInstanceOfBoxes;
  abi::Hit hit;
  if (!(isBox ? visitBox(slot, leaf, hit) : visitPair(slot, leaf, hit))) return;
  query.potential = hit;
  query.objectRay = toObjectSpace(hit.instance, query.ray);
  query.state = (query.state & ~abi::kStateControlMask) | abi::kControlContinue |
                isBox * abi::kStateProceduralCandidate;
  onCandidate();
}

}  // namespace rl::cuda
