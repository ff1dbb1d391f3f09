// Tests rays against boxes, without a branch.
#pragma once

#include "cpu/traversal/slot.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

// Entries are moved this many floats nearer. That covers the errors that grow with distance, here and in the
// triangle test; abi::kBoxMargin covers the rest.
constexpr int32_t kEntryMargin = 17;

// A test takes eight boxes and one ray in every lane, or the reverse.
struct Boxes {
  Float8 lower[3], upper[3];
};

struct BoxRays {
  Float8 scale[3], tMin, offset[3], tMax;
};

struct BoxTest {
  Int8 entries;
  Int8 met;
};

// A box inside another is never entered sooner or left later, rounding included.
inline BoxTest testBoxes(const Boxes& boxes, const BoxRays& rays) {
  Int8 entries = asOrdered(rays.tMin), exits = asOrdered(rays.tMax);
  for (uint32_t axis = 0; axis < 3; ++axis) {
    Int8 a = asOrdered(fma(boxes.lower[axis], rays.scale[axis], rays.offset[axis]));
    Int8 b = asOrdered(fma(boxes.upper[axis], rays.scale[axis], rays.offset[axis]));
    entries = max(entries, min(a, b));
    exits = min(exits, max(a, b));
  }
  entries -= kEntryMargin;
  return {entries, entries < exits};
}

// `side(axis, upper)` gives each row.
inline Boxes boxesFrom(const auto& side) {
  return {{side(0, 0), side(1, 0), side(2, 0)}, {side(0, 1), side(1, 1), side(2, 1)}};
}

inline BoxRays spread(const BoxRay& ray) {
  Float8 v = loadTwice(ray.scale);
  return {{v.s00004444, v.s11115555, v.s22226666},
          v.s33337777,
          {ray.offset[0], ray.offset[1], ray.offset[2]},
          ray.tMax};
}

inline uint32_t octantOf(const BoxRay& ray) { return signsOf(load<Int4>(ray.scale)); }

// Pushes the children that the ray meets. A first-hit ray needs neither their order nor their distances.
template <bool FirstHit>
inline void pushChildren(Slot& slot, const BoxRay& ray) {
  const auto& node = slot.inHand<abi::Node>();
  Boxes boxes = boxesFrom([&](size_t axis, size_t upper) { return load<Float8>(node.planes[axis][upper]); });
  auto [entries, met] = testBoxes(boxes, spread(ray));
  Int8 children = load<Int8>(node.children), list;
  size_t depth = slot.depth;
  LaneSet lanes;
  if constexpr (FirstHit) {
    lanes = signsOf(met);
    list = listOf(lanes);
  } else {
    Int8 order = unpackLanes(node.order[octantOf(ray)]);
    lanes = signsOf(permute(met, order));
    list = permute(order, listOf(lanes));
    store(slot.entries + depth, permute(entries, list));
  }
  store(slot.stack + depth, permute(children, list));
  slot.depth = depth + countOf(lanes);
}

}  // namespace rl::cpu::RL_INSTRUCTION_SET
