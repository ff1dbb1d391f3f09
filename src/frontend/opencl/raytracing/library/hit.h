// A hit as kernels see it, and the triangle that it lies on.
#pragma once

#include "abi/bvh.h"
#include "abi/structure_links.h"
#include "frontend/opencl/raytracing/library/imports.h"
#include "shaderlib/candidates.h"
#include "shaderlib/intersection.h"

namespace rl::opencl {

using Point = shaderlib::Point<float>;

struct Hit {
  const abi::InstanceRecord* instance;
  uint32_t geometry, primitive;
  float t, u, v;
  uint8_t kind;  // an abi::CommittedStatus
  uint8_t level;
  bool isFrontFace;
  bool isOutside;  // of any instance: `instance` only wraps a bottom level

  bool exists() const { return kind != abi::kCommittedNothing; }
};

inline const abi::StructureLinks& linksOf(uint64_t structure) {
  return *reinterpret_cast<const abi::StructureLinks*>(structure + abi::kStructureLinksOffset);
}

struct Triangle {
  Point corners[3];
};

// The hit's bottom level must have corners.
inline Triangle triangleAt(const Hit& hit, float time) {
  const abi::StructureLinks& links = linksOf(hit.instance->bottom);
  uint32_t index = reinterpret_cast<const uint32_t*>(links.firstTriangles)[hit.geometry] + hit.primitive;
  abi::TriangleCorners corners = reinterpret_cast<const abi::TriangleCorners*>(links.corners)[index];
  if (links.motions && time != 0) {
    const abi::TriangleCorners& motions = reinterpret_cast<const abi::TriangleCorners*>(links.motions)[index];
#pragma unroll
    for (uint32_t i = 0; i < 9; ++i)
      corners.of[i / 3][i % 3] = __builtin_fmaf(time, motions.of[i / 3][i % 3], corners.of[i / 3][i % 3]);
  }
  return __builtin_bit_cast(Triangle, corners);
}

// The traversers' own test. If the ray's line crosses the triangle, completes `hit` and returns true.
inline bool cross(Point origin, Point direction, const Triangle& triangle, Hit& hit) {
  float x = __builtin_fabsf(direction.x), y = __builtin_fabsf(direction.y), z = __builtin_fabsf(direction.z);
  bool alongX = x >= y && x >= z, alongY = y >= z;
  auto rotated = [&](Point p) { return alongX ? Point{p.y, p.z, p.x} : alongY ? Point{p.z, p.x, p.y} : p; };
  direction = rotated(direction);
  shaderlib::ShearedRay ray{rotated(origin), direction.x / -direction.z, direction.y / -direction.z,
                            direction.z};
  auto sheared = [&](uint32_t corner) { return shaderlib::shear(ray, rotated(triangle.corners[corner])); };
  Point a = sheared(0), b = sheared(1), c = sheared(2);

  shaderlib::Weights<float> weights = shaderlib::weigh(a, b, c);
  float clearance = shaderlib::clearanceOf(weights), sum = shaderlib::sumOf(weights);
  if (!(clearance >= 0)) return false;
  shaderlib::ExactCrossing crossing{true, weights, sum,
                                    shaderlib::distanceOf(weights, sum, a.z, b.z, c.z, direction.z)};
  if (clearance == 0) crossing = shaderlib::crossExactly({a, b, c}, direction.z);
  if (!crossing.inside) return false;
  hit.kind = abi::kCommittedTriangle;
  hit.t = crossing.t;
  hit.u = __builtin_fabsf(crossing.weights.of[1] / crossing.sum);
  hit.v = __builtin_fabsf(crossing.weights.of[2] / crossing.sum);
  hit.isFrontFace =
      !shaderlib::isBackFace(hit.instance->info.flags, shaderlib::runsAlongNormal(crossing.sum, direction.z));
  return true;
}

}  // namespace rl::opencl
