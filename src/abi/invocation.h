// What a continuation and the scheduler tell each other.
#pragma once

#include <stdint.h>

#include "abi/dispatch.h"
#include "abi/query.h"

namespace rl::abi {

constexpr uint32_t kSubgroupSize = 8;

// Why a continuation ended. Those up to Call name the site at which the shader resumes, and those from Trace
// on leave the shader.
enum class Action : uint32_t {
  Yield,     // only to be regrouped
  Traverse,  // `operand` is the slot's address
  Barrier,
  Exchange,  // `operand` is this lane's share of Invocation::exchanged
  Trace,     // the ray is in the trace slot; `operand` is the payload's address
  Call,      // `operand` is the data's address, and `callable` the index
  Finish,    // the invocation is over
  Return,    // to the caller of a miss, closest-hit or callable shader
  // The verdicts of any-hit and intersection shaders. The latter commit their hits themselves.
  IgnoreCandidate,
  AcceptCandidate,
  AcceptAndEndSearch,
  EndSearch,
};

// A continuation's result. Site 0 is the shader's entry.
constexpr uint32_t kActionBits = 4;
constexpr uint32_t packOutcome(Action action, uint32_t site) {
  return site << kActionBits | uint32_t(action);
}
constexpr Action actionOf(uint32_t outcome) { return Action(outcome & ((1 << kActionBits) - 1)); }
constexpr uint32_t siteOf(uint32_t outcome) { return outcome >> kActionBits; }

// The start of each invocation's memory. The trace slot, in a ray launch, and the stack follow.
struct Invocation {
  uint32_t id[3];
  uint32_t subgroupLane;  // only in a ray launch
  uint64_t operand;
  uint32_t callable;
  uint32_t recordDataSize;
  uint64_t recordData;  // of the record whose shader is being entered
  uint64_t workgroupMemory;
  // The scheduler's own.
  uint32_t frame;
  uint32_t depth;
  uint32_t workgroup;
  uint32_t team;
  // By lane; zero from inactive ones.
  uint64_t exchanged[kSubgroupSize];
};
static_assert(sizeof(Invocation) % kSlotAlignment == 0);

constexpr uint32_t kTraceSlotOffset = sizeof(Invocation);

// Fields of QueryRecord::tableIndices.
constexpr uint32_t kTableOffsetBits = 4;
constexpr uint32_t kTableStrideBits = 4;
constexpr uint32_t kMissIndexBits = 16;

constexpr uint32_t kHitKindFrontFace = 254;
constexpr uint32_t kHitKindBackFace = 255;

// The start of a called shader's frame. A shader reserves only as much of it as it needs.
struct FrameArguments {
  uint32_t returnSite;
  uint32_t callerDepth;
  uint64_t payload;
  uint32_t hitKind;  // this and the attributes describe the committed hit
  uint32_t attributes[kMaxHitAttributeSize / 4];
};

// Frames start at multiples of this, since they may hold traversal slots.
constexpr uint32_t kFrameAlignment = kSlotAlignment;

}  // namespace rl::abi
