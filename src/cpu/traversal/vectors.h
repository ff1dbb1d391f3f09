// The vector operations of the traverser. All but a few are Clang's own and suit any processor.
//
// This folder's other private headers and entry.cpp are compiled once for each instruction set. So that the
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

// Four floats in each half.
inline Float8 loadTwice(const void* address) {
  Float8 v = load<Float4>(address).xyzwxyzw;
#ifdef __AVX2__
  asm("" : "+x"(v));  // or each later shuffle becomes a load of its own, and loads are the scarcer
#endif
  return v;
}

// Bit i is the sign of lane i.
inline uint32_t signsOf(Int4 v) {
  using Bool4 = bool __attribute__((ext_vector_type(4)));
  return bitCast<uint8_t>(__builtin_convertvector(v < 0, Bool4)) & 15;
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

inline void transpose(Float8 (&rows)[8]) {
  Float8 pairs[8], quads[8];
  for (size_t i = 0; i < 8; i += 2) {
    pairs[i] = __builtin_shufflevector(rows[i], rows[i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
    pairs[i + 1] = __builtin_shufflevector(rows[i], rows[i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
  }
  for (size_t i = 0; i < 8; i += 2) {
    size_t source = i / 4 * 4 + i / 2 % 2;
    quads[i] = __builtin_shufflevector(pairs[source], pairs[source + 2], 0, 1, 8, 9, 4, 5, 12, 13);
    quads[i + 1] = __builtin_shufflevector(pairs[source], pairs[source + 2], 2, 3, 10, 11, 6, 7, 14, 15);
  }
  for (size_t i = 0; i < 4; ++i) {
    rows[i] = __builtin_shufflevector(quads[i], quads[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
    rows[i + 4] = __builtin_shufflevector(quads[i], quads[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
  }
}

// The set of lanes `first` to 7, which may be empty.
inline uint32_t lanesFrom(size_t first) {
  return signsOf(Int8(int32_t(first)) - Int8{1, 2, 3, 4, 5, 6, 7, 8});
}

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
inline size_t countWithout(uint32_t dropped) { return 8 - __builtin_popcountll(dropped); }

}  // namespace rl::cpu::RL_INSTRUCTION_SET
