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

inline Float8 select(Int8 condition, Float8 a, Float8 b) { return condition < 0 ? a : b; }

inline Float8 swapHalves(Float8 v) { return v.s45670123; }

// Stops the compiler from merging the steps before and after into slower shuffles, narrow masks or masked
// stores.
template <class Vector>
Vector settled(Vector v) {
#ifdef __AVX2__
  asm("" : "+x"(v));
#endif
  return v;
}

// Four floats in each half.
inline Float8 loadTwice(const void* address) { return settled<Float8>(load<Float4>(address).xyzwxyzw); }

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

inline Float8 permute(Float8 v, Int8 lanes) { return bitCast<Float8>(permute(bitCast<Int8>(v), lanes)); }

// For `permute`. Each lane has one of its low eight bits set, whose number is its exponent as a float.
inline Int8 numberOfBit(Int8 bits) {
  return (bitCast<Int8>(__builtin_convertvector(bits, Float8)) >> 23) - 127;
}

// Spreads eight fields of four bits over the lanes, for `permute`.
inline Int8 unpackLanes(uint32_t fields) { return Int8(fields) >> Int8{0, 4, 8, 12, 16, 20, 24, 28}; }

// The steps of a transposition, in each half.
inline Float8 zipLow(Float8 a, Float8 b) { return __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13); }
inline Float8 zipHigh(Float8 a, Float8 b) {
  return __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
}
inline Float8 joinLow(Float8 a, Float8 b) { return __builtin_shufflevector(a, b, 0, 1, 8, 9, 4, 5, 12, 13); }
inline Float8 joinHigh(Float8 a, Float8 b) {
  return __builtin_shufflevector(a, b, 2, 3, 10, 11, 6, 7, 14, 15);
}

// Lane i is `valueAt(i)`.
template <class Vector>
Vector gather(const auto& valueAt) {
  return Vector{valueAt(0), valueAt(1), valueAt(2), valueAt(3),
                valueAt(4), valueAt(5), valueAt(6), valueAt(7)};
}

struct Columns {
  Float8 x, y, z, w;
};

// Lane i of the columns holds the four floats at `addressOf(i)`.
inline Columns loadColumns(const auto& addressOf) {
  auto pair = [&](size_t i) {
    Float8 both = __builtin_shufflevector(load<Float4>(addressOf(i)), load<Float4>(addressOf(i + 4)), 0, 1, 2,
                                          3, 4, 5, 6, 7);
    return settled(both);
  };
  Float8 a = pair(0), b = pair(1), c = pair(2), d = pair(3);
  Float8 abLow = zipLow(a, b), abHigh = zipHigh(a, b), cdLow = zipLow(c, d), cdHigh = zipHigh(c, d);
  return {joinLow(abLow, cdLow), joinHigh(abLow, cdLow), joinLow(abHigh, cdHigh), joinHigh(abHigh, cdHigh)};
}

inline void storeColumns(const Columns& columns, const auto& addressOf) {
  auto pair = [&](size_t i, Float8 both) {
    both = settled(both);
    store(addressOf(i), both.lo);
    store(addressOf(i + 4), both.hi);
  };
  auto [x, y, z, w] = columns;
  Float8 xyLow = zipLow(x, y), xyHigh = zipHigh(x, y), zwLow = zipLow(z, w), zwHigh = zipHigh(z, w);
  pair(0, joinLow(xyLow, zwLow));
  pair(1, joinHigh(xyLow, zwLow));
  pair(2, joinLow(xyHigh, zwHigh));
  pair(3, joinHigh(xyHigh, zwHigh));
}

// A bit for each lane.
using LaneSet = uint32_t;
constexpr LaneSet kAllLanes = 0xff;

constexpr Int8 kLaneNumbers{0, 1, 2, 3, 4, 5, 6, 7};

// Eight or more gives all.
inline LaneSet firstLanes(size_t count) { return signsOf(kLaneNumbers - int32_t(count)); }

// The lanes in which the bits of `mask` are those of `value`.
inline LaneSet lanesWith(Int8 v, uint32_t mask, uint32_t value) {
  return signsOf((v & int32_t(mask)) == int32_t(value));
}

// All ones in the set's lanes.
inline Int8 masksOf(LaneSet lanes) { return (Int8(lanes) & Int8{1, 2, 4, 8, 16, 32, 64, 128}) != 0; }

// For each set, the numbers of its lanes in order.
inline constexpr struct LaneLists {
  uint8_t of[256][8] = {};

  constexpr LaneLists() {
    for (LaneSet lanes = 0; lanes < 256; ++lanes)
      for (uint32_t lane = 0, count = 0; lane < 8; ++lane)
        if (lanes >> lane & 1) of[lanes][count++] = lane;
  }
} kLaneLists;

inline Int8 listOf(LaneSet lanes) {
  using Byte8 = uint8_t __attribute__((ext_vector_type(8)));
  return __builtin_convertvector(load<Byte8>(kLaneLists.of[lanes]), Int8);
}

inline size_t countOf(uint64_t set) { return __builtin_popcountll(set); }

}  // namespace rl::cpu::RL_INSTRUCTION_SET
