// Tests a ray against every primitive of a scene in double precision, by the rules of the Vulkan
// specification's "Ray Traversal" chapter. It shares no code with the traverser.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "abi/query.h"
#include "support/scene.h"

namespace rl::test {

struct ReferenceHit {
  uint32_t instance, geometry, primitive;
  double t;  // for a box, where the ray enters it, or tMin
  double u, v;
  bool procedural, opaque, backFace;
  bool certain;  // otherwise it is so near an edge or an end of the ray that floats may decide either way
};

namespace brute_force {

using Vector = std::array<double, 3>;

constexpr double kDoubt = 1e-4;

inline Vector widen(const float* p) { return {p[0], p[1], p[2]}; }
inline Vector minus(const Vector& a, const Vector& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline double length(const Vector& v) { return std::hypot(v[0], v[1], v[2]); }

inline double determinant(const Vector& a, const Vector& b, const Vector& c) {
  return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
         a[2] * (b[0] * c[1] - b[1] * c[0]);
}

// Solves x a + y b + z c = sum by Cramer's rule.
inline Vector solve(const Vector& a, const Vector& b, const Vector& c, const Vector& sum) {
  double d = determinant(a, b, c);
  return {determinant(sum, b, c) / d, determinant(a, sum, c) / d, determinant(a, b, sum) / d};
}

struct ObjectRay {
  ObjectRay(const abi::Ray& ray, const Transform& m) : tMin(ray.tMin), tMax(ray.tMax) {
    auto column = [&](size_t i) { return Vector{m[i], m[4 + i], m[8 + i]}; };
    origin = solve(column(0), column(1), column(2), minus(widen(ray.origin), column(3)));
    direction = solve(column(0), column(1), column(2), widen(ray.direction));
  }

  Vector origin, direction;
  double tMin, tMax;
};

inline bool hitsTriangle(const ObjectRay& ray, const Part& part, ReferenceHit& hit) {
  auto corner = [&](size_t i) { return widen(part.vertices[part.indices[3 * hit.primitive + i]].data()); };
  Vector first = minus(corner(1), corner(0)), second = minus(corner(2), corner(0));
  auto [u, v, t] = solve(first, second, minus({}, ray.direction), minus(ray.origin, corner(0)));
  double facing = determinant(ray.direction, first, second);
  // Doubt grows as the triangle, seen along the ray, gets thinner.
  double size = std::max(length(first), length(second));
  double doubt = kDoubt * std::max(1.0, 0.1 * size * length(ray.direction) / std::abs(facing));
  double clearance = std::min({u, v, 1 - u - v, t - ray.tMin, ray.tMax - t});
  hit.t = t, hit.u = u, hit.v = v;
  hit.backFace = facing > 0;
  hit.certain = clearance > doubt && doubt < 10 * kDoubt;
  return std::isfinite(u + v + t) && clearance > -doubt;
}

inline bool hitsBox(const ObjectRay& ray, const std::array<Point, 2>& box, double growth, double& entry) {
  double exit = ray.tMax;
  entry = ray.tMin;
  for (size_t axis = 0; axis < 3; ++axis) {
    double low = box[0][axis] - growth - ray.origin[axis], high = box[1][axis] + growth - ray.origin[axis];
    if (!(low <= high)) return false;
    entry = std::max(entry, std::min(low / ray.direction[axis], high / ray.direction[axis]));
    exit = std::min(exit, std::max(low / ray.direction[axis], high / ray.direction[axis]));
  }
  return entry <= exit && entry < INFINITY;
}

inline bool isOpaque(const Part& part, const Placement& instance, uint32_t rayFlags) {
  bool opaque = part.flags & abi::kGeometryOpaque;
  if (instance.flags & abi::kInstanceOpaque) opaque = true;
  if (instance.flags & abi::kInstanceNoOpaque) opaque = false;
  if (rayFlags & abi::kRayOpaque) opaque = true;
  if (rayFlags & abi::kRayNoOpaque) opaque = false;
  return opaque;
}

// Completes `hit`, which has its indices and opacity.
inline bool hitsPrimitive(const ObjectRay& ray, const Part& part, uint32_t instanceFlags, uint32_t rayFlags,
                          ReferenceHit& hit) {
  if (rayFlags & (hit.opaque ? abi::kRayCullOpaque : abi::kRayCullNoOpaque)) return false;
  if (rayFlags & (hit.procedural ? abi::kRaySkipProcedural : abi::kRaySkipTriangles)) return false;
  if (hit.procedural) {
    hit.certain = hitsBox(ray, part.boxes[hit.primitive], -kDoubt, hit.t);
    return hitsBox(ray, part.boxes[hit.primitive], kDoubt, hit.t);
  }
  if (!hitsTriangle(ray, part, hit)) return false;
  if (instanceFlags & abi::kInstanceFlipFacing) hit.backFace = !hit.backFace;
  return (instanceFlags & abi::kInstanceCullDisable) ||
         !(rayFlags & (hit.backFace ? abi::kRayCullBackFacing : abi::kRayCullFrontFacing));
}

}  // namespace brute_force

// All that the ray may meet and does not cull, from near to far. The margins suit scenes of a few units.
inline std::vector<ReferenceHit> allHits(const Scene& scene, const abi::Ray& ray, uint32_t flags = 0,
                                         uint32_t mask = 0xff) {
  std::vector<ReferenceHit> hits;
  for (uint32_t i = 0; i < scene.instances.size(); ++i) {
    const Placement& instance = scene.instances[i];
    if (instance.mesh == kNoMesh || !(instance.mask & mask & 0xff)) continue;
    brute_force::ObjectRay objectRay(ray, instance.transform);
    for (uint32_t g = 0; g < scene.meshes[instance.mesh].size(); ++g) {
      const Part& part = scene.meshes[instance.mesh][g];
      for (uint32_t p = 0; p < part.boxes.size() + part.indices.size() / 3; ++p) {
        ReferenceHit hit{.instance = i,
                         .geometry = g,
                         .primitive = p,
                         .procedural = !part.boxes.empty(),
                         .opaque = brute_force::isOpaque(part, instance, flags)};
        if (brute_force::hitsPrimitive(objectRay, part, instance.flags, flags, hit)) hits.push_back(hit);
      }
    }
  }
  std::ranges::sort(hits, {}, &ReferenceHit::t);
  return hits;
}

}  // namespace rl::test
