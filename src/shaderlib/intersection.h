// The watertight ray-triangle test, after Woop, Benthin and Wald (2013). `Real` is a float or a vector of
// them.
//
// Corners are moved into a space where the ray is the z axis. A corner lands on the same point for every
// triangle that shares it, so exact signs of the 2D edge functions leave neither gap nor overlap. No result
// depends on the order of a triangle's corners.
//
// Functions are static because the CPU traverser includes them once for each instruction set.
#pragma once

namespace rl::shaderlib {

template <class Real>
struct Point {
  Real x, y, z;
};

// The axes are rotated so that z is the direction's longest.
struct ShearedRay {
  Point<float> origin;
  float slopeX, slopeY;  // -direction.x / direction.z, and the same for y
  float directionZ;
};

template <class Real>
struct Crossing {
  Real weights[3];            // of the corners, not normalised; all of one sign inside the triangle
  Real least, greatest, sum;  // of the weights
  Real t;
};

template <class Real>
static constexpr Real lesser(Real a, Real b) {
  return a < b ? a : b;
}

template <class Real>
static constexpr Real greater(Real a, Real b) {
  return a > b ? a : b;
}

template <class Real>
static inline Point<Real> shear(const ShearedRay& ray, const Point<Real>& corner) {
  Real z = corner.z - ray.origin.z;
  return {__builtin_elementwise_fma(z, Real(ray.slopeX), corner.x - ray.origin.x),
          __builtin_elementwise_fma(z, Real(ray.slopeY), corner.y - ray.origin.y), z};
}

// Rounding can turn this to zero, but cannot reverse its sign.
template <class Real>
static inline Real edgeFunction(const Point<Real>& from, const Point<Real>& to) {
  return from.x * to.y - from.y * to.x;
}

// Takes sheared corners. Where a weight is zero, only crossExactly can tell whether the ray is inside.
template <class Real>
[[gnu::always_inline]] static inline Crossing<Real> cross(const Point<Real>& a, const Point<Real>& b,
                                                          const Point<Real>& c, float directionZ) {
  Real u = edgeFunction(b, c), v = edgeFunction(c, a), w = edgeFunction(a, b);
  Real low = lesser(u, v), high = greater(u, v);
  Real least = lesser(low, w), greatest = greater(high, w);
  Real sum = least + greatest + greater(low, lesser(high, w));
  // One term is zero, so the order of the corners cannot matter, and a triangle of constant z has an exact
  // depth.
  Real base = lesser(lesser(a.z, b.z), c.z);
  Real depth = base + (u * (a.z - base) + v * (b.z - base) + w * (c.z - base)) / sum;
  return {{u, v, w}, least, greatest, sum, depth / Real(directionZ)};
}

// The side of an edge that the ray passes: 1, -1, or 0 if the edge is a point. A ray exactly on the edge
// counts as moved a little along y and far less along x, so that just one of the triangles around an edge or
// a corner has it.
static inline int sideOf(const Point<double>& from, const Point<double>& to) {
  double side = edgeFunction(from, to);
  if (side == 0) side = to.x - from.x;
  if (side == 0) side = from.y - to.y;
  return (side > 0) - (side < 0);
}

// Products of floats are exact in double precision. Returns whether the ray is inside, and if so a normalised
// crossing.
static inline bool crossExactly(const Point<float> (&corners)[3], float directionZ,
                                Crossing<float>& crossing) {
  auto widen = [](const Point<float>& p) { return Point<double>{p.x, p.y, p.z}; };
  Point<double> a = widen(corners[0]), b = widen(corners[1]), c = widen(corners[2]);
  int side = sideOf(a, b);
  if (side == 0 || sideOf(b, c) != side || sideOf(c, a) != side) return false;
  Crossing<double> exact = cross(a, b, c, directionZ);
  auto scale = [&](double weight) { return float(weight / exact.sum * side); };
  crossing = {{scale(exact.weights[0]), scale(exact.weights[1]), scale(exact.weights[2])},
              scale(exact.least),
              scale(exact.greatest),
              float(side),
              float(exact.t)};
  return true;
}

// Whether the ray runs along cross(b - a, c - a).
static constexpr bool runsAlongNormal(float weightSum, float directionZ) {
  return (weightSum < 0) == (directionZ < 0);
}

}  // namespace rl::shaderlib
