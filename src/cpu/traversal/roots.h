// Finds where a ray begins, in a top level and in an instance.
#pragma once

#include "cpu/traversal/slot.h"
#include "shaderlib/candidates.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

inline const std::byte* bodyOf(const abi::StructureHeader& header) {
  return reinterpret_cast<const std::byte*>(&header + 1);
}

// Takes the instance's root in hand and returns it, or kChildNone if the ray cannot hit anything there.
inline abi::Child openInstance(Cursor& cursor, const abi::InstanceRecord& instance,
                               const abi::QueryRecord& query) {
  if (!shaderlib::entersInstance(query.mask, instance.mask)) return abi::kChildNone;
  const auto& bottom = *reinterpret_cast<const abi::StructureHeader*>(instance.bottom);
  if (shaderlib::skipsLeaves(query.flags, bottom.leafKind)) return abi::kChildNone;
  cursor.instance = &instance;
  cursor.bodies[kBottom] = bodyOf(bottom);
  cursor.inHand = bodyOf(bottom) + abi::offsetOf(bottom.root);
  return bottom.root;
}

// What new rays with one structure, flags and mask have in common.
class Opening {
 public:
  // A top level of one instance has no node, so its rays start in the instance.
  [[gnu::noinline]] explicit Opening(const abi::QueryRecord& query) : key_(keyOf(query)) {
    const auto* top = reinterpret_cast<const abi::StructureHeader*>(query.structure);
    if (!top || top->leafKind != abi::kChildInstance) return;
    root_ = top->root;
    cursor_.bodies[kTop] = bodyOf(*top);
    cursor_.inHand = bodyOf(*top) + abi::offsetOf(root_);
    if (abi::kindOf(root_) == abi::kChildInstance)
      root_ = openInstance(cursor_, *reinterpret_cast<const abi::InstanceRecord*>(cursor_.inHand), query);
  }

  static Int4 keyOf(const abi::QueryRecord& query) {
    static_assert(offsetof(abi::QueryRecord, waiter) - offsetof(abi::QueryRecord, structure) == sizeof(Int4));
    return load<Int4>(&query.structure);
  }

  bool suits(const abi::QueryRecord& query) const { return __builtin_reduce_or(keyOf(query) ^ key_) == 0; }

  // kChildNone if the rays cannot hit anything.
  abi::Child root() const { return root_; }
  const Cursor& cursor() const { return cursor_; }

  // Leaves the ray with no hit, an empty stack and the root in hand.
  void start(Slot& slot) const {
    forgetHits(slot.query);
    slot.cursor = cursor_;
    emptyStack(slot);
  }

  static void forgetHits(abi::QueryRecord& query) {
    static_assert(offsetof(abi::Hit, t) == 4 * sizeof(float));
    store(&query.committed, Float8{0, 0, 0, 0, query.ray.tMax, 0, 0, 0});
    query.state = presumedDone(withStatus(query.state, abi::kCommittedNothing));
  }

  static void emptyStack(Slot& slot) {
    slot.depth = 1;
    slot.stack[0] = abi::kChildNone;
    slot.entries[0] = -1;
  }

 private:
  Int4 key_;
  Cursor cursor_{};
  abi::Child root_ = abi::kChildNone;
};

}  // namespace rl::cpu::RL_INSTRUCTION_SET
