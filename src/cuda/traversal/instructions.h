// The GPU instructions that traversal is built on, and what stands in for them on the host.
#pragma once

#include <stdint.h>

#include "abi/gpu_bvh.h"
#include "shaderlib/scalar.h"

namespace rl::cuda {

using Half2 = _Float16 __attribute__((ext_vector_type(2)));
using Float2 = float __attribute__((ext_vector_type(2)));
using FloatRow = float __attribute__((ext_vector_type(4)));
using Row = uint32_t __attribute__((ext_vector_type(4)));

RL_INLINE Half2 toHalves(float low, float high) { return __builtin_convertvector(Float2{low, high}, Half2); }
RL_INLINE FloatRow asFloats(Row row) { return __builtin_bit_cast(FloatRow, row); }

// Both ignore a NaN.
template <class T>
RL_INLINE T smaller(T a, T b) {
  return __builtin_elementwise_minnum(a, b);
}

template <class T>
RL_INLINE T larger(T a, T b) {
  return __builtin_elementwise_maxnum(a, b);
}

#ifdef __NVPTX__

RL_INLINE Row loadRow(uint64_t base, uint32_t row) {
  return __nvvm_ldg_ui4(reinterpret_cast<const Row*>(base) + row);
}

// Each of the selector's four lowest digits picks a byte of `low` (0 to 3) or of `high` (4 to 7).
RL_INLINE uint32_t pickBytes(uint32_t low, uint32_t high, uint32_t selector) {
  return __nvvm_prmt(low, high, selector);
}

// All ones for 0.
RL_INLINE uint32_t highestBitOf(uint32_t bits) {
  uint32_t position;
  asm("bfind.u32 %0, %1;" : "=r"(position) : "r"(bits));
  return position;
}

// Good to one unit in the last place.
RL_INLINE float reciprocal(float value) { return __nvvm_rcp_approx_ftz_f(value); }

RL_INLINE Half2 fusedOrZero(Half2 a, Half2 b, Half2 c) {
  uint32_t result;
  asm("fma.rn.relu.f16x2 %0, %1, %2, %3;"
      : "=r"(result)
      : "r"(__builtin_bit_cast(uint32_t, a)), "r"(__builtin_bit_cast(uint32_t, b)),
        "r"(__builtin_bit_cast(uint32_t, c)));
  return __builtin_bit_cast(Half2, result);
}

// Takes byte 2 * `pair` + i of `weights` from `sum`, for each lane i where a > b.
RL_INLINE uint32_t subtractWhereGreater(uint32_t sum, Half2 a, Half2 b, uint32_t weights, uint32_t pair) {
  uint32_t mask;
  asm("set.gt.u32.f16x2 %0, %1, %2;"
      : "=r"(mask)
      : "r"(__builtin_bit_cast(uint32_t, a)), "r"(__builtin_bit_cast(uint32_t, b)));
  if (pair == 0)
    asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(mask), "r"(weights));
  else
    asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(mask), "r"(weights));
  return sum;
}

// The lanes of the warp that are here together. It steers only the order of work, never a result.
RL_INLINE uint32_t lanesHere() { return __builtin_popcount(__nvvm_activemask()); }

#else

RL_INLINE Row loadRow(uint64_t base, uint32_t row) { return reinterpret_cast<const Row*>(base)[row]; }

RL_INLINE uint32_t pickBytes(uint32_t low, uint32_t high, uint32_t selector) {
  uint64_t bytes = uint64_t{high} << 32 | low;
  uint32_t picked = 0;
  for (uint32_t i = 0; i < 4; ++i) picked |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return picked;
}

RL_INLINE uint32_t highestBitOf(uint32_t bits) { return bits ? 31 - __builtin_clz(bits) : ~0u; }
RL_INLINE float reciprocal(float value) { return 1 / value; }

RL_INLINE Half2 fusedOrZero(Half2 a, Half2 b, Half2 c) {
  return larger(__builtin_elementwise_fma(a, b, c), Half2(0));
}

RL_INLINE uint32_t subtractWhereGreater(uint32_t sum, Half2 a, Half2 b, uint32_t weights, uint32_t pair) {
  for (uint32_t i = 0; i < 2; ++i) sum -= a[i] > b[i] ? weights >> 8 * (2 * pair + i) & 0xff : 0;
  return sum;
}

RL_INLINE uint32_t lanesHere() { return 1; }

#endif

}  // namespace rl::cuda
