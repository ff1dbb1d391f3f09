// Tests one ray against the eight children of a node, without a branch.
#pragma once

#include "cpu/traversal/slot.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

struct NodeTest {
  Int8 entries;
  Int8 missed;
};

[[gnu::always_inline]] inline NodeTest testNode(const std::byte* node, const BoxRay& ray, float tMin,
                                                float tMax) {
  auto distances = [&](uint32_t axis, const uint8_t* rows, const Float4& offset) {
    auto lane = [&](const Float4& v) { return Float8(reinterpret_cast<const float*>(&v)[axis]); };
    return asOrdered(fma(load<Float8>(node + rows[axis]), lane(ray.scale), lane(offset)));
  };
  auto near = [&](uint32_t axis) { return distances(axis, ray.nearRows, ray.nearOffset); };
  auto far = [&](uint32_t axis) { return distances(axis, ray.farRows, ray.farOffset); };
  Int8 entries = max(max(near(0), near(1)), max(near(2), asOrdered(tMin)));
  Int8 exits = min(min(far(0), far(1)), min(far(2), asOrdered(tMax)));
  return {entries, entries > exits};
}

// Pushes the children that the ray meets. A first-hit ray needs neither their order nor their distances.
template <bool FirstHit>
[[gnu::always_inline]] inline void visitNode(Slot& slot) {
  const BoxRay& ray = slot.boxRays[slot.level];
  const auto& node = *reinterpret_cast<const abi::Node*>(slot.inHand);
  auto [entries, missed] = testNode(slot.inHand, ray, slot.tMin, slot.tMax);
  uint32_t depth = slot.depth, dropped;
  Int8 lanes;
  if constexpr (FirstHit) {
    dropped = signsOf(missed);
    lanes = lanesWithout(dropped);
  } else {
    Int8 order = unpackLanes(node.order[ray.octant]);
    dropped = signsOf(permute(missed, order));
    lanes = permute(order, lanesWithout(dropped));
    store(slot.entries + depth, permute(entries, lanes));
  }
  store(slot.stack + depth, permute(load<Int8>(node.children), lanes));
  slot.depth = depth + countWithout(dropped);
}

}  // namespace rl::cpu::RL_INSTRUCTION_SET
