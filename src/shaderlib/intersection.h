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

// Of a triangle's corners, not normalised. Inside the triangle all have one sign.
template <class Real>
struct Weights {
  Real of[3];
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
static constexpr Real quotient(Real a, Real b) {
  return a / b;
}

#ifdef __NVPTX__
// One instruction instead of two. They drop a NaN, but it still reaches the distance.
static inline float lesser(float a, float b) { return __builtin_fminf(a, b); }
static inline float greater(float a, float b) { return __builtin_fmaxf(a, b); }

// A GPU's own division without its slow path, which even a zero dividend takes. Both `b` and its reciprocal
// must be normal.
static inline float quotient(float a, float b) {
  float rough = __nvvm_rcp_approx_ftz_f(b),
        inverse = __builtin_fmaf(rough, __builtin_fmaf(-b, rough, 1), rough);
  return __builtin_fmaf(inverse, __builtin_fmaf(-b, a * inverse, a), a * inverse);
}
#endif

template <class Real>
static inline Point<Real> seenFrom(const Point<float>& origin, const Point<Real>& corner) {
  return {corner.x - origin.x, corner.y - origin.y, corner.z - origin.z};
}

// Takes a corner as it is seen from the ray's origin.
template <class Real>
static inline Point<Real> shear(const Point<Real>& corner, Real slopeX, Real slopeY) {
  return {__builtin_elementwise_fma(corner.z, slopeX, corner.x),
          __builtin_elementwise_fma(corner.z, slopeY, corner.y), corner.z};
}

template <class Real>
static inline Point<Real> shear(const ShearedRay& ray, const Point<Real>& corner) {
  return shear(seenFrom(ray.origin, corner), Real(ray.slopeX), Real(ray.slopeY));
}

// Rounding can turn this to zero, but cannot reverse its sign.
template <class Real>
static inline Real edgeFunction(const Point<Real>& from, const Point<Real>& to) {
  return from.x * to.y - from.y * to.x;
}

template <class Real>
static inline Weights<Real> weigh(const Point<Real>& a, const Point<Real>& b, const Point<Real>& c) {
  return {edgeFunction(b, c), edgeFunction(c, a), edgeFunction(a, b)};
}

// Positive inside the triangle and negative outside. At zero only crossExactly can tell.
template <class Real>
static inline Real clearanceOf(const Weights<Real>& weights) {
  auto [u, v, w] = weights.of;
  return greater(lesser(lesser(u, v), w), -greater(greater(u, v), w));
}

// Adds in order of size.
template <class Real>
static inline Real sumOf(const Weights<Real>& weights) {
  auto [u, v, w] = weights.of;
  Real low = lesser(u, v), high = greater(u, v);
  return lesser(low, w) + greater(high, w) + greater(low, lesser(high, w));
}

// Takes the sheared corners' z. One term is zero, so their order cannot matter, and a constant z comes out
// exact.
template <class Real>
static inline Real distanceOf(const Weights<Real>& weights, Real sum, Real a, Real b, Real c,
                              Real directionZ) {
  auto [u, v, w] = weights.of;
  Real base = lesser(lesser(a, b), c);
  return quotient(base + quotient(u * (a - base) + v * (b - base) + w * (c - base), sum), directionZ);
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

struct ExactCrossing {
  bool inside;
  Weights<float> weights;
  float sum;  // 1 or -1
  float t;
};

// Products of floats are exact in double precision.
static inline ExactCrossing crossExactly(const Point<float> (&corners)[3], float directionZ) {
  auto widen = [](const Point<float>& p) { return Point<double>{p.x, p.y, p.z}; };
  Point<double> a = widen(corners[0]), b = widen(corners[1]), c = widen(corners[2]);
  int side = sideOf(a, b);
  if (side == 0 || sideOf(b, c) != side || sideOf(c, a) != side) return {};
  Weights<double> weights = weigh(a, b, c);
  double sum = sumOf(weights);
  auto scale = [&](int corner) { return float(weights.of[corner] / sum * side); };
  return {true,
          {scale(0), scale(1), scale(2)},
          float(side),
          float(distanceOf(weights, sum, a.z, b.z, c.z, double{directionZ}))};
}

// Whether the ray runs along cross(b - a, c - a).
template <class Real>
static constexpr auto runsAlongNormal(Real weightSum, Real directionZ) {
  return (weightSum < 0) == (directionZ < 0);
}

}  // namespace rl::shaderlib
