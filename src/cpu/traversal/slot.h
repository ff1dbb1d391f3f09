// The traverser's view of a slot.
#pragma once

#include "abi/bvh.h"
#include "abi/query.h"
#include "cpu/traversal/vectors.h"
#include "shaderlib/intersection.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

// A ray in one level's space, ready for box tests: it meets a plane at `plane * scale + offset`.
struct alignas(64) BoxRay {
  Float4 scale;
  Float4 nearOffset;
  Float4 farOffset;
  const std::byte* body;
  uint8_t nearRows[3];  // byte offsets in a node
  uint8_t octant;
  uint8_t farRows[4];
};

struct TriangleRay {
  shaderlib::ShearedRay sheared;
  uint8_t rows[4];  // byte offsets in a leaf of the ray's x, y and z
};

// The end marker, both levels, the child in hand, and the lanes that a vector store writes past the top.
constexpr uint32_t kStackSize = 1 + abi::kMaxWaitingInTop + abi::kMaxWaitingInBottom + 1 + 14;

struct alignas(abi::kSlotAlignment) Slot {
  abi::QueryRecord query;
  TriangleRay triangleRay;
  uint32_t lanesLeft;  // of the leaf in hand, after a candidate
  // The bottom level's, then the top level's. A child's kind selects one, so leaving an instance costs
  // nothing.
  BoxRay boxRays[2];
  const abi::InstanceRecord* instance;
  const std::byte* inHand;  // the node, leaf or record to visit next
  float tMin, tMax;
  uint32_t level;  // of the child in hand
  uint32_t depth;
  abi::Child stack[kStackSize];
  float entries[kStackSize];  // where the ray enters each child on the stack; unused by first-hit rays
};

static_assert(sizeof(Slot) == abi::kSlotSize);

inline void push(Slot& slot, abi::Child child) {
  slot.stack[slot.depth] = child;
  slot.entries[slot.depth++] = 0;
}

// Lowers the far limit, and drops the children that lie past it.
inline void shorten(Slot& slot, float tMax) {
  slot.tMax = tMax;
  uint32_t depth = slot.depth, kept = 0, first = 0;
  do {
    Int8 entries = load<Int8>(slot.entries + first), children = load<Int8>(slot.stack + first);
    uint32_t dropped =
        signsOf((entries > asOrdered(tMax)) | (Int8{0, 1, 2, 3, 4, 5, 6, 7} >= Int8(depth - first)));
    Int8 lanes = lanesWithout(dropped);
    store(slot.entries + kept, permute(entries, lanes));
    store(slot.stack + kept, permute(children, lanes));
    kept += countWithout(dropped);
  } while ((first += 8) < depth);
  slot.depth = kept;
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
  slot.lanesLeft = lanesLeft;
}

}  // namespace rl::cpu::RL_INSTRUCTION_SET
