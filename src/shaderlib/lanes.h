// Numbers of one invocation, or of eight at once.
//
// Image code is written once, in these types. They are scalars in the library's bitcode and its plain native
// build, and vectors where the build system defines RL_WIDE_BUILD (see wide/). Plain C++ types are the same
// in all lanes, so only they may decide a branch. Each build has a namespace of its own.
#pragma once

#include <stdint.h>

#include "shaderlib/scalar.h"

#ifdef RL_WIDE_BUILD
#define RL_BUILD RL_WIDE_BUILD
#include "shaderlib/wide/vectors.h"
#else
#define RL_BUILD scalar

namespace rl::shaderlib {

constexpr uint32_t kLanes = 1;

using Word = uint32_t;
using Int = int32_t;
using Real = float;
using Mask = bool;

RL_INLINE bool any(Mask mask) { return mask; }
RL_INLINE uint32_t laneOf(Word word, uint32_t) { return word; }
RL_INLINE Real toReal(Int value) { return static_cast<float>(value); }
// The value must fit.
RL_INLINE Int toInt(Real value) { return static_cast<int32_t>(value); }

RL_INLINE Real widenHalf(Word bits) { return __builtin_bit_cast(__fp16, static_cast<uint16_t>(bits)); }
RL_INLINE Word narrowToHalf(Real value) {
  __fp16 half = value;
  return __builtin_bit_cast(uint16_t, half);
}

}  // namespace rl::shaderlib

#endif

#define RL_UNROLL _Pragma("clang loop unroll(full)")
#define RL_ROLLED _Pragma("clang loop unroll(disable)")

namespace rl::shaderlib {

// For values below 2^31.
RL_INLINE Real toReal(Word value) { return toReal(Int(value)); }
RL_INLINE Real floorOf(Real value) { return __builtin_elementwise_floor(value); }

}  // namespace rl::shaderlib
