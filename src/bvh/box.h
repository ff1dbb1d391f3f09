// Boxes in four-lane vectors. The fourth lane is carried along and never part of the box.
//
// Freestanding, like the other headers that the GPU's builder shares.
#pragma once

#include <stdint.h>

#include "abi/bvh.h"

namespace rl::bvh {

using Float4 = float __attribute__((ext_vector_type(4)));
using Int4 = int32_t __attribute__((ext_vector_type(4)));

constexpr float kInfinity = __builtin_inff();
constexpr float kNan = __builtin_nanf("");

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
  __builtin_memcpy(&value, address, sizeof value);
  return value;
}

inline const char* bytesAt(const void* base, uint64_t offset) {
  return static_cast<const char*>(base) + offset;
}

inline Float4 loadXyz(const void* address) {
  Float4 v = 0;
  __builtin_memcpy(&v, address, 3 * sizeof(float));
  return v;
}

struct Box {
  Float4 lower = kInfinity;
  Float4 upper = -kInfinity;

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

// Adds abi::kBoxMargin, for rounding errors in numbers as large as the box's and as `magnitude`. An infinite
// side widens only itself.
inline Box withMargin(const Box& box, Float4 magnitude = 0) {
  if (box.isEmpty()) return {};
  auto finiteSize = [](Float4 v) { return abs(v) < kInfinity ? abs(v) : Float4(0); };
  Float4 largest = max(finiteSize(magnitude), max(finiteSize(box.lower), finiteSize(box.upper)));
  float margin = largestOfXyz(largest) * abi::kBoxMargin;
  return {box.lower - margin, box.upper + margin};
}

}  // namespace rl::bvh
