// The traverser's view of a slot.
#pragma once

#include "abi/bvh.h"
#include "abi/query.h"
#include "cpu/traversal/vectors.h"
#include "shaderlib/intersection.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

// A ray in one level's space, ready for box tests: it meets a plane at `plane * scale + offset`.
struct alignas(32) BoxRay {
  float scale[3];
  float tMin;
  float offset[3];
  float tMax;
};

struct alignas(32) TriangleRay {
  shaderlib::ShearedRay sheared;
  uint8_t rows[4];     // byte offsets in a leaf of the ray's x, y and z
  uint32_t lanesLeft;  // of the leaf in hand, after a candidate
};

// The end marker, both levels, the child in hand, and the lanes that a vector store writes past the top.
constexpr uint32_t kStackSize = 1 + abi::kMaxWaitingInTop + abi::kMaxWaitingInBottom + 1 + 9;

// Pairs are the bottom level's, then the top level's. A child's kind selects one, so leaving an instance
// costs nothing.
struct alignas(abi::kSlotAlignment) Slot {
  abi::QueryRecord query;
  TriangleRay triangleRay;
  BoxRay boxRays[2];
  const std::byte* bodies[2];
  const abi::InstanceRecord* instance;
  const std::byte* inHand;  // the node, leaf or record to visit next
  size_t depth;
  abi::Child stack[kStackSize];
  int32_t entries[kStackSize];  // where the ray enters each child, as asOrdered gives it; unused by first-hit
                                // rays

  float tMin() const { return boxRays[0].tMin; }
  float tMax() const { return boxRays[0].tMax; }
};

static_assert(sizeof(Slot) == abi::kSlotSize);
static_assert(offsetof(Slot, boxRays) % abi::kSlotAlignment == 0);

inline Slot& slotOf(BoxRay& ray) {
  return *reinterpret_cast<Slot*>((reinterpret_cast<uintptr_t>(&ray) & -uintptr_t{abi::kSlotAlignment}) -
                                  offsetof(Slot, boxRays));
}

inline void push(Slot& slot, abi::Child child) {
  slot.stack[slot.depth] = child;
  slot.entries[slot.depth++] = 0;
}

// Writes the lanes that are not dropped to the stack at `depth`, and returns the depth after them.
inline size_t pushKept(Slot& slot, size_t depth, Int8 children, Int8 entries, uint32_t dropped) {
  Int8 lanes = lanesWithout(dropped);
  store(slot.entries + depth, permute(entries, lanes));
  store(slot.stack + depth, permute(children, lanes));
  return depth + countWithout(dropped);
}

// Lowers the far limit, and drops the children that lie past it.
inline void shorten(Slot& slot, float tMax) {
  slot.boxRays[0].tMax = slot.boxRays[1].tMax = tMax;
  size_t depth = slot.depth, kept = 0, first = 0;
  do {
    Int8 entries = load<Int8>(slot.entries + first);
    kept = pushKept(slot, kept, load<Int8>(slot.stack + first), entries,
                    signsOf(entries > asOrdered(tMax)) | lanesFrom(depth - first));
  } while ((first += 8) < depth);
  slot.depth = kept;
}

inline void prefetchBlock(const std::byte* block) {
  for (uint32_t line = 0; line < abi::kBlockSize; line += 64) __builtin_prefetch(block + line);
}

inline bool hasCandidate(const Slot& slot) {
  return (slot.query.state & abi::kStateControlMask) == abi::kControlContinue;
}

inline uint32_t statusOf(const Slot& slot) {
  return (slot.query.state & abi::kStateStatusMask) >> abi::kStateStatusShift;
}

inline void setStatus(Slot& slot, abi::CommittedStatus status) {
  slot.query.state = (slot.query.state & ~abi::kStateStatusMask) | status << abi::kStateStatusShift;
}

// The word says that the ray is done until a candidate turns up, so a ray that ends needs no further visit.
inline void presumeDone(Slot& slot) {
  slot.query.state =
      (slot.query.state & ~(abi::kStateProceduralCandidate | abi::kStateCommittedInPotential)) |
      abi::kControlDone;
}

inline void offer(Slot& slot, const abi::Hit& candidate, uint32_t kindBit, uint32_t lanesLeft) {
  slot.query.potential = candidate;
  slot.query.state = (slot.query.state & ~abi::kStateControlMask) | abi::kControlContinue | kindBit;
  slot.triangleRay.lanesLeft = lanesLeft;
}

}  // namespace rl::cpu::RL_INSTRUCTION_SET
