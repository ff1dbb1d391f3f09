// What the builder sorts: a pair of triangles, a box or an instance.
#pragma once

#include "bvh/box.h"

namespace rl::bvh {

// Its bounds only steer the shape of the tree, so they are kept small enough for areas to be finite.
class Item {
 public:
  static constexpr uint32_t kTagMask = 15;

  // The owner may keep any `name`, and four more bits in `tag`.
  Item(const Box& bounds, uint32_t name, uint32_t tag = 0) {
    constexpr float kLimit = 0x1p48f;
    Float4 lower = max(Float4(-kLimit), min(Float4(kLimit), bounds.lower));
    Float4 upper = max(lower, min(Float4(kLimit), bounds.upper));
    if (bounds.isEmpty()) lower = upper = 0;
    Float4 extent = upper - lower;
    float size = extent.x + extent.y + extent.z + 0x1p-60f;  // never denormal, whatever the tag
    lower.w = __builtin_bit_cast(float, (__builtin_bit_cast(uint32_t, size) & ~kTagMask) | tag);
    upper.w = __builtin_bit_cast(float, name);
    bounds_ = {lower, upper};
  }

  const Box& bounds() const { return bounds_; }
  uint32_t name() const { return __builtin_bit_cast(uint32_t, float{bounds_.upper.w}); }
  uint32_t tag() const { return __builtin_bit_cast(uint32_t, float{bounds_.lower.w}) & kTagMask; }

  // What a split can sort by: twice the centre, and the size. Sorting by size lifts walls and floors out of
  // the detail that surrounds their centres.
  Float4 key() const { return bounds_.lower + withoutW(bounds_.upper); }

 private:
  Box bounds_;
};

constexpr uint32_t kSizeAxis = 3;

}  // namespace rl::bvh
