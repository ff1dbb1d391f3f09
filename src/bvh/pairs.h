// Triangles that share an edge travel as a pair, which halves the builder's work and saves a third of the
// corners.
#pragma once

#include "bvh/item.h"
#include "bvh/vertices.h"

namespace rl::bvh {

// An item's name is its first triangle's number, with the distance to the partner (0 for none) above. Its tag
// is the rotations of the two, in two bits each.
constexpr uint32_t kPartnerShift = 29;
constexpr uint32_t kMaxPartnerDistance = 7;

inline uint32_t numberOf(const Item& item) { return item.name() & ((1 << kPartnerShift) - 1); }

struct Triangle {
  Float4 corners[3];
  Int4 identities[3];  // equal for corners that can be stored once

  bool isActive() const {
    return !__builtin_isnan(corners[0].x) && !__builtin_isnan(corners[1].x) && !__builtin_isnan(corners[2].x);
  }
};

// An update may part corners that merely coincide, but may not change indices.
inline Triangle triangleAt(const Triangles& triangles, uint32_t primitive, uint32_t buildFlags) {
  Triangle triangle;
  for (uint32_t corner = 0; corner < 3; ++corner) {
    uint32_t index = vertexIndex(triangles, primitive, corner);
    triangle.corners[corner] = vertexAt(triangles, index);
    triangle.identities[corner] =
        buildFlags & kBuildAllowUpdate ? Int4(index) : __builtin_bit_cast(Int4, triangle.corners[corner]);
  }
  return triangle;
}

constexpr uint32_t nextCorner(uint32_t corner) { return 0b00'10'01 >> 2 * corner & 3; }
constexpr uint32_t previousCorner(uint32_t corner) { return 0b01'00'10 >> 2 * corner & 3; }

constexpr uint32_t kNoSharedEdge = ~0u;

// The rotations that make the two abc and cda, as a tag.
inline uint32_t sharedEdge(const Triangle& first, const Triangle& second) {
  auto same = [&](uint32_t i, uint32_t j) {
    return __builtin_reduce_and(first.identities[i] == second.identities[j]) != 0;
  };
  for (uint32_t a = 0; a < 3; ++a)
    for (uint32_t c = 0; c < 3; ++c)
      if (same(a, previousCorner(c)) && same(previousCorner(a), c)) return a | c << 2;
  return kNoSharedEdge;
}

// Calls `add(item)` for the pairs and the lone triangles among the active ones of the first `length`.
template <uint32_t Capacity, class Add>
void pairUp(const Triangle (&run)[Capacity], uint32_t length, uint32_t firstNumber, const Add& add) {
  bool taken[Capacity];
  for (uint32_t i = 0; i < length; ++i) taken[i] = !run[i].isActive();
  for (uint32_t i = 0; i < length; ++i) {
    if (taken[i]) continue;
    Box bounds;
    for (Float4 corner : run[i].corners) bounds.add(corner);
    uint32_t name = firstNumber + i, tag = 0;
    for (uint32_t j = i + 1; j < length && j <= i + kMaxPartnerDistance; ++j) {
      uint32_t rotations = taken[j] ? kNoSharedEdge : sharedEdge(run[i], run[j]);
      if (rotations == kNoSharedEdge) continue;
      taken[j] = true;
      tag = rotations;
      name |= (j - i) << kPartnerShift;
      bounds.add(run[j].corners[nextCorner(tag >> 2)]);
      break;
    }
    add(Item(bounds, name, tag));
  }
}

// Two primitive words. The second may be abi::kNoPrimitive.
struct Pair {
  uint32_t first, second;
};

// `index` is that of the item's first triangle in its geometry.
inline Pair pairOf(const Item& item, uint32_t index) {
  uint32_t distance = item.name() >> kPartnerShift, tag = item.tag();
  return {index | (tag & 3) << abi::kRotationShift,
          distance ? (index + distance) | (tag >> 2) << abi::kRotationShift : abi::kNoPrimitive};
}

struct PairCorners {
  Float4 a = kNan, b = kNan, c = kNan, d = kNan;

  Box bounds() const {
    Box box;
    box.add(a);
    box.add(b);
    box.add(c);
    box.add(d);
    return box;
  }
};

inline PairCorners cornersOf(const Triangles& triangles, Pair pair) {
  auto corner = [&](uint32_t word, uint32_t original) {
    return vertexAt(triangles, vertexIndex(triangles, word & abi::kPrimitiveIndexMask, original));
  };
  auto [first, second] = pair;
  uint32_t rotation = first >> abi::kRotationShift;
  Float4 a = corner(first, rotation);
  return {a, corner(first, nextCorner(rotation)), corner(first, previousCorner(rotation)),
          second == abi::kNoPrimitive ? a : corner(second, nextCorner(second >> abi::kRotationShift))};
}

}  // namespace rl::bvh
