// The traverser's view of a slot.
#pragma once

#include "abi/bvh.h"
#include "abi/query.h"
#include "cpu/traversal/queue.h"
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
  uint8_t rows[4];    // byte offsets in a leaf of the ray's x, y and z
  LaneSet lanesDone;  // of the leaf in hand, after a candidate
};

constexpr LaneSet kWholeLeaf = ~0u;

// Pairs are the bottom level's, then the top level's. A child's kind selects one, so leaving an instance
// costs nothing.
enum Level : size_t { kBottom, kTop };

struct Cursor {
  const std::byte* bodies[2];
  const abi::InstanceRecord* instance;
  const std::byte* inHand;  // the node, leaf or record to visit next
};

// The end marker, both levels, the child in hand, and the lanes that a vector store writes past the top.
constexpr uint32_t kStackSize = 1 + abi::kMaxWaitingInTop + abi::kMaxWaitingInBottom + 1 + 9;

struct alignas(abi::kSlotAlignment) Slot {
  abi::QueryRecord query;
  TriangleRay triangleRay;
  BoxRay boxRays[2];
  Cursor cursor;
  size_t depth;
  abi::Child stack[kStackSize];
  // Where the ray enters each child, as asOrdered gives it. First-hit rays do without.
  int32_t entries[kStackSize];

  float tMin() const { return boxRays[kBottom].tMin; }
  float tMax() const { return boxRays[kBottom].tMax; }

  template <class Part>
  const Part& inHand() const {
    return *reinterpret_cast<const Part*>(cursor.inHand);
  }
};

static_assert(sizeof(Slot) == abi::kSlotSize);

// A ray's number is its slot's offset. That leaves the low bits for a tag.
constexpr uint32_t kTagMask = abi::kSlotAlignment - 1;

struct Slots {
  std::byte* base;

  Slot& operator[](uint32_t ray) const { return *reinterpret_cast<Slot*>(base + ray); }
};

// The most rays that take one kind of step together.
constexpr size_t kMostTogether = 64;
using Rays = Queue<kMostTogether>;

// Writes some lanes to the stack at `depth`, and returns the depth after them.
inline size_t pushLanes(Slot& slot, size_t depth, Int8 children, Int8 entries, LaneSet lanes) {
  Int8 list = listOf(lanes);
  store(slot.entries + depth, permute(entries, list));
  store(slot.stack + depth, permute(children, list));
  return depth + countOf(lanes);
}

inline void setFarLimit(Slot& slot, float tMax) {
  slot.boxRays[kBottom].tMax = slot.boxRays[kTop].tMax = tMax;
}

// Lowers the far limit, and drops the children that lie past it. Returns whether any is left.
inline bool shorten(Slot& slot, float tMax) {
  setFarLimit(slot, tMax);
  size_t depth = slot.depth, kept = 0, first = 0;
  do {
    Int8 entries = load<Int8>(slot.entries + first);
    Int8 isKept = (entries < asOrdered(tMax)) & (kLaneNumbers < int32_t(depth - first));
    kept = pushLanes(slot, kept, load<Int8>(slot.stack + first), entries, signsOf(isKept));
  } while (__builtin_expect((first += 8) < depth, false));
  slot.depth = kept;
  return kept > 1;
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

// The word says that the ray is done until a candidate turns up, so a ray that ends needs no further visit.
constexpr uint32_t presumedDone(uint32_t state) {
  return (state & ~(abi::kStateProceduralCandidate | abi::kStateCommittedInPotential)) | abi::kControlDone;
}

// A control that only the traverser knows.
constexpr uint32_t kControlPaused = 0x40;

constexpr uint32_t paused(uint32_t state) { return (state & ~abi::kStateControlMask) | kControlPaused; }

constexpr uint32_t withCandidate(uint32_t state) {
  return (state & ~abi::kStateControlMask) | abi::kControlContinue;
}

constexpr uint32_t withStatus(uint32_t state, abi::CommittedStatus status) {
  return (state & ~abi::kStateStatusMask) | status << abi::kStateStatusShift;
}

}  // namespace rl::cpu::RL_INSTRUCTION_SET
