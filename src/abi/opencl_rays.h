// What OpenCL's ray-tracing builtins and the library that is written over them agree on.
#pragma once

#include <stdint.h>

namespace rl::abi::opencl {

constexpr uint32_t kDefaultLevels = 2;
constexpr uint32_t kMaxLevels = 8;

// A query's record holds two hits, and then a part for each level.
constexpr uint32_t kRecordHitsSize = 64;
constexpr uint32_t kRecordLevelSize = 96;
constexpr uint32_t kRecordAlignment = 64;

constexpr uint32_t recordSizeFor(uint32_t levels) {
  return (kRecordHitsSize + kRecordLevelSize * levels + kRecordAlignment - 1) & -kRecordAlignment;
}

// An rtglobals_t. Each query has its own, in private memory, so every lane's number is 0.
struct alignas(256) Globals {
  void* base;                    // the record ends here, and the scratch stacks start
  uint32_t levels;               // modulo kMaxLevels
  uint32_t handles[kMaxLevels];  // the rl.query for a ray that starts at each level
};

// An rtfence_t is no address, but these bits.
constexpr uint32_t kFenceHasCandidate = 1;
constexpr uint32_t kFenceStatusShift = 1;
constexpr uint32_t kFenceCandidateTypeShift = 3;

}  // namespace rl::abi::opencl
