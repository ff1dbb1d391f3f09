// Boxes in four-lane vectors. The fourth lane is carried along and never part of the box.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

namespace rl::bvh {

using Float4 = float __attribute__((ext_vector_type(4)));
using Int4 = int32_t __attribute__((ext_vector_type(4)));

// Both ignore a NaN in `b`.
inline Float4 min(Float4 a, Float4 b) { return b < a ? b : a; }
inline Float4 max(Float4 a, Float4 b) { return b > a ? b : a; }

inline Float4 abs(Float4 v) { return __builtin_elementwise_abs(v); }
inline Float4 withoutW(Float4 v) { return __builtin_shufflevector(v, Float4(0), 0, 1, 2, 4); }
inline float largestOfXyz(Float4 v) { return max(max(v, v.yyyy), v.zzzz).x; }

// Input need not be aligned.
template <class T>
T loadUnaligned(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

inline Float4 loadXyz(const void* address) {
  Float4 v = 0;
  std::memcpy(&v, address, 3 * sizeof(float));
  return v;
}

struct Box {
  Float4 lower = INFINITY;
  Float4 upper = -INFINITY;

  void add(Float4 point) { add({point, point}); }

  void add(const Box& other) {
    lower = min(lower, other.lower);
    upper = max(upper, other.upper);
  }

  // Also if it has a NaN.
  bool isEmpty() const { return !(lower.x <= upper.x && lower.y <= upper.y && lower.z <= upper.z); }

  float halfArea() const {
    Float4 extent = withoutW(upper) - withoutW(lower);
    Float4 faces = extent * extent.yzxw;
    return faces.x + faces.y + faces.z;
  }
};

}  // namespace rl::bvh
