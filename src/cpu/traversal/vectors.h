// The vector operations of the traverser. All but a few are Clang's own and suit any processor.
//
// This folder's other private headers and stream.cpp are compiled once for each instruction set. So that the
// linker never swaps one build's function for another's, they live in the namespace RL_INSTRUCTION_SET and
// use no inline function from outside, not even the standard library's, unless it is static.
#pragma once

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include <cstddef>
#include <cstdint>

namespace rl::cpu::RL_INSTRUCTION_SET {

using Float4 = float __attribute__((ext_vector_type(4)));
using Int4 = int32_t __attribute__((ext_vector_type(4)));
using Float8 = float __attribute__((ext_vector_type(8)));
using Int8 = int32_t __attribute__((ext_vector_type(8)));

constexpr float kInfinity = __builtin_inff();

template <class To, class From>
To bitCast(From value) {
  return __builtin_bit_cast(To, value);
}

template <class Vector>
Vector load(const void* address) {
  Vector value;
  __builtin_memcpy(&value, address, sizeof value);
  return value;
}

template <class Vector>
void store(void* address, Vector value) {
  __builtin_memcpy(address, &value, sizeof value);
}

template <class Vector>
Vector fma(Vector a, Vector b, Vector c) {
  return __builtin_elementwise_fma(a, b, c);
}

template <class Vector>
Vector abs(Vector v) {
  return __builtin_elementwise_abs(v);
}

// Floats order as their bits do, provided that at most one is negative. Integer comparisons are the faster.
inline Int8 asOrdered(Float8 v) { return bitCast<Int8>(v); }
inline Int8 min(Int8 a, Int8 b) { return __builtin_elementwise_min(a, b); }
inline Int8 max(Int8 a, Int8 b) { return __builtin_elementwise_max(a, b); }

inline Float8 swapHalves(Float8 v) { return v.s45670123; }

// Bit i is the sign of lane i.
inline uint32_t signsOf(Int4 v) {
  using Bool8 = bool __attribute__((ext_vector_type(8)));
  return bitCast<uint8_t>(
      __builtin_convertvector(__builtin_shufflevector(v, Int4(0), 0, 1, 2, 3, 4, 5, 6, 7) < 0, Bool8));
}

inline uint32_t signsOf(Int8 v) {
#ifdef __AVX2__
  return _mm256_movemask_ps(bitCast<__m256>(v));
#else
  return signsOf(v.lo) | signsOf(v.hi) << 4;
#endif
}

// Lane i is `v[lanes[i] & 7]`.
inline Int8 permute(Int8 v, Int8 lanes) {
#ifdef __AVX2__
  return bitCast<Int8>(_mm256_permutevar8x32_epi32(bitCast<__m256i>(v), bitCast<__m256i>(lanes)));
#else
  return __builtin_shufflevector(v, lanes);
#endif
}

// Spreads eight fields of four bits over the lanes, for `permute`.
inline Int8 unpackLanes(uint32_t fields) { return Int8(fields) >> Int8{0, 4, 8, 12, 16, 20, 24, 28}; }

// For each set of lanes to drop, the others in order.
inline constexpr struct KeptLanes {
  uint32_t fields[256] = {};

  constexpr KeptLanes() {
    for (uint32_t dropped = 0; dropped < 256; ++dropped)
      for (uint32_t lane = 8; lane-- > 0;)
        if (!(dropped >> lane & 1)) fields[dropped] = fields[dropped] << 4 | lane;
  }
} kKeptLanes;

inline Int8 lanesWithout(uint32_t dropped) { return unpackLanes(kKeptLanes.fields[dropped]); }
inline uint32_t countWithout(uint32_t dropped) { return 8 - __builtin_popcount(dropped); }

}  // namespace rl::cpu::RL_INSTRUCTION_SET
