// What the kernels add to the shader library's vectors.
//
// This folder is compiled once for each instruction set. So that the linker never swaps one build's function
// for another's, it calls no inline function from outside that is not RL_INLINE.
#pragma once

#include "raster/records.h"
#include "shaderlib/formats.h"
#include "shaderlib/texel.h"

// RL_INLINE, for a lambda.
#ifndef RL_FLAT
#define RL_FLAT __attribute__((always_inline))
#endif

namespace rl::raster::inline RL_BUILD {

using namespace shaderlib;

static_assert(kLanes == abi::kBatchLanes);

constexpr uint32_t kAllLanes = (1 << kLanes) - 1;

template <class T>
RL_INLINE T load(const void* address) {
  T value;
  __builtin_memcpy(&value, address, sizeof value);
  return value;
}

template <class T>
RL_INLINE void store(void* address, T value) {
  __builtin_memcpy(address, &value, sizeof value);
}

template <class T>
RL_INLINE T least(T a, T b) {
  return __builtin_elementwise_min(a, b);
}

template <class T>
RL_INLINE T most(T a, T b) {
  return __builtin_elementwise_max(a, b);
}

// Stores four words for each lane, `stride` bytes apart.
RL_INLINE void storeLanes(const Words& words, void* first, size_t stride) {
  Words rows = transposed(words);
  RL_UNROLL for (uint32_t lane = 0; lane < 4; ++lane) {
    store(static_cast<uint8_t*>(first) + lane * stride, Vector<uint32_t, 4>(rows.word[lane].lo));
    store(static_cast<uint8_t*>(first) + (lane + 4) * stride, Vector<uint32_t, 4>(rows.word[lane].hi));
  }
}

// Within its pixel.
RL_INLINE float sampleX(uint32_t samples, uint32_t sample) {
  return samples == 1 ? 0.5f : abi::kSampleX[sample];
}
RL_INLINE float sampleY(uint32_t samples, uint32_t sample) {
  return samples == 1 ? 0.5f : abi::kSampleY[sample];
}

// A loop for plain state has its number of samples as a template argument. One for any state has this.
constexpr uint32_t kAnyState = 0;

// Calls `use` with each sample, and the lanes that have it. Plain loops skip none, which spares a branch.
template <uint32_t Samples>
RL_INLINE void forEachSample(uint32_t coverage, auto use) {
  if constexpr (Samples == 1) {
    use(0, coverage);
  } else if constexpr (Samples != kAnyState) {
    RL_UNROLL for (uint32_t sample = 0; sample < Samples; ++sample)
      use(sample, coverage >> kLanes * sample & kAllLanes);
  } else {
    for (uint32_t sample = 0; coverage != 0; ++sample, coverage >>= kLanes)
      if (uint32_t lanes = coverage & kAllLanes) use(sample, lanes);
  }
}

}  // namespace rl::raster::inline RL_BUILD
