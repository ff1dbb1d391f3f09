// Building blocks that become one instruction each, in every lane at once.
#pragma once

#include <stdint.h>

#ifndef RL_INLINE
#define RL_INLINE [[gnu::always_inline]] inline
#endif

namespace rl::shaderlib {

constexpr uint32_t kSignBit = 0x80000000;
constexpr float kInfinity = __builtin_inff();

RL_INLINE uint32_t bitsOf(float value) { return __builtin_bit_cast(uint32_t, value); }
RL_INLINE float floatOf(uint32_t bits) { return __builtin_bit_cast(float, bits); }

// Unlike `?:`, this evaluates both values, so it never becomes a branch.
template <class T>
RL_INLINE T pick(bool condition, T ifTrue, T ifFalse) {
  return condition ? ifTrue : ifFalse;
}

// NaN gives the limit.
template <class T>
RL_INLINE T atLeast(T value, T limit) {
  return value > limit ? value : limit;
}

template <class T>
RL_INLINE T atMost(T value, T limit) {
  return value < limit ? value : limit;
}

// NaN gives `low`.
template <class T>
RL_INLINE T clampTo(T value, T low, T high) {
  return atMost(atLeast(value, low), high);
}

RL_INLINE float clampKeepingNan(float value, float low, float high) {
  return atMost(high, atLeast(low, value));
}

RL_INLINE float fused(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
RL_INLINE float magnitude(float value) { return __builtin_fabsf(value); }

// Adding this to a small number rounds it to an integer, which the low bits of the sum then hold.
constexpr float kRounder = 0x1.8p23f;

RL_INLINE float powerOfTwo(int32_t exponent) { return floatOf(static_cast<uint32_t>(exponent + 127) << 23); }

}  // namespace rl::shaderlib
