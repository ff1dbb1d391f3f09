// The vector form of lanes.h, and of the building blocks of scalar.h.
#pragma once

#include <concepts>

#include "shaderlib/scalar.h"
#include "shaderlib/wide/routines.h"

namespace rl::shaderlib {

constexpr uint32_t kLanes = kWideLanes;

template <class T, uint32_t Count = kLanes>
using Vector [[clang::ext_vector_type(Count)]] = T;

using Word = Vector<uint32_t>;
using Int = Vector<int32_t>;
using Real = Vector<float>;
using Mask = Int;  // all ones or all zeros in each lane

template <class T>
concept Wide = std::same_as<T, Word> || std::same_as<T, Int> || std::same_as<T, Real>;

constexpr Word kLaneNumbers{0, 1, 2, 3, 4, 5, 6, 7};

RL_INLINE uint32_t laneBitsOf(Mask mask) {
  return __builtin_bit_cast(uint8_t, __builtin_convertvector(mask < 0, Vector<bool>));
}
RL_INLINE Mask maskOf(uint32_t laneBits) { return (laneBits & Word(1) << kLaneNumbers) != 0; }
RL_INLINE bool any(Mask mask) { return laneBitsOf(mask) != 0; }
RL_INLINE uint32_t laneOf(const Word& word, uint32_t lane) { return word[lane]; }

RL_INLINE Real toReal(Int value) { return __builtin_convertvector(value, Real); }
RL_INLINE Int toInt(Real value) { return __builtin_convertvector(value, Int); }
RL_INLINE Word bitsOf(Real value) { return __builtin_bit_cast(Word, value); }
RL_INLINE Real floatOf(Word bits) { return __builtin_bit_cast(Real, bits); }

RL_INLINE Real widenHalf(Word bits) {
  auto halves = __builtin_bit_cast(Vector<_Float16>, __builtin_convertvector(bits, Vector<uint16_t>));
  return __builtin_convertvector(halves, Real);
}

RL_INLINE Word narrowToHalf(Real value) {
  auto bits = __builtin_bit_cast(Vector<uint16_t>, __builtin_convertvector(value, Vector<_Float16>));
  return __builtin_convertvector(bits, Word);
}

// In all of these, a scalar stands for itself in every lane.

RL_INLINE auto pick(Mask condition, auto ifTrue, auto ifFalse) { return condition ? ifTrue : ifFalse; }

template <Wide T, class Limit>
RL_INLINE T atLeast(T value, Limit limit) {
  return atLeast(value, T(limit));
}

template <Wide T, class Limit>
RL_INLINE T atMost(T value, Limit limit) {
  return atMost(value, T(limit));
}

template <Wide T, class Low, class High>
RL_INLINE T clampTo(T value, Low low, High high) {
  return clampTo(value, T(low), T(high));
}

RL_INLINE Real clampKeepingNan(Real value, Real low, Real high) { return atMost(high, atLeast(low, value)); }
RL_INLINE Real fused(Real a, Real b, Real c) { return __builtin_elementwise_fma(a, b, c); }
RL_INLINE Real magnitude(Real value) { return __builtin_elementwise_abs(value); }
RL_INLINE Real powerOfTwo(Int exponent) { return floatOf(Word(exponent + 127) << 23); }

}  // namespace rl::shaderlib
