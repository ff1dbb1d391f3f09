// How the CPU's scheduler calls a continuation.
#pragma once

#include <stddef.h>

#include "abi/invocation.h"

namespace rl::abi {

constexpr uint32_t kMaxLanes = 16;

// Invocations and frames are offsets from the worker's memory. Idle lanes repeat those of an active one.
struct alignas(64) Batch {
  uint32_t invocations[kMaxLanes];
  uint32_t frames[kMaxLanes];
  uint32_t outcomes[kMaxLanes];  // from packOutcome
  uint32_t activeLanes;          // one bit each
};

// For a shader that runs in lockstep: lane i of the batch is the workgroup's invocation `firstIndex` + i. It
// has no Invocation, and the frames of its lanes follow one another.
struct Workgroup {
  uint32_t id[3];
  uint32_t firstIndex;
  uint64_t memory;
};

// `memory` is less than 2 GiB long, and idle lanes may write to this many bytes before it.
constexpr uint32_t kScratchBeforeMemory = 512;

using BatchFunction = void (*)(const DispatchGlobals*, const Workgroup*, void* memory, Batch*);

}  // namespace rl::abi
