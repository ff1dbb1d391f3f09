// What the lanes of a warp do together. All of them must call each function.
#pragma once

#include "cuda/scheduler/thread.h"

namespace rl::cuda {

constexpr uint32_t kAllLanes = ~0u;

inline uint32_t lanesWhere(bool condition) { return __nvvm_vote_ballot_sync(kAllLanes, condition); }
inline uint32_t fromLane(uint32_t value, uint32_t lane) {
  return __nvvm_shfl_sync_idx_i32(kAllLanes, value, lane, kWarpSize - 1);
}
inline uint32_t leastOfWarp(uint32_t value) { return __nvvm_redux_sync_umin(value, kAllLanes); }

template <class T>
T& inMemory(uint64_t address) {
  using InGlobalMemory = __attribute__((address_space(1))) T;
  return *(T*)reinterpret_cast<InGlobalMemory*>(address);  // no named cast changes the address space
}

// Hands a launch's invocations to the lanes of one warp, so that they work on neighbours.
class Supply {
 public:
  // A lane gets nothing if it wants nothing, or if its place in the tile is outside the launch.
  enum Outcome { kNothing, kTaken, kExhausted };

  Outcome take(const Parameters& parameters, bool wants, abi::Invocation& invocation) {
    uint32_t takers = lanesWhere(wants);
    uint32_t index = taken_ + __builtin_popcount(takers & __nvvm_read_ptx_sreg_lanemask_lt()), tile = tile_;
    taken_ += __builtin_popcount(takers);
    if (taken_ > kWarpSize) {
      taken_ -= kWarpSize;
      tile_ = claimTile(parameters);
    }
    if (index >= kWarpSize) tile = tile_;
    if (!wants) return kNothing;
    if (tile >= parameters.tiling.count) return kExhausted;
    return place(parameters.tiling, tile, index % kWarpSize, invocation) ? kTaken : kNothing;
  }

  // Leaves no tile for any warp.
  static void cancel(const Parameters& parameters) {
    __atomic_fetch_or(&inMemory<LaunchCounters>(parameters.counters).nextTile, kMostTiles, __ATOMIC_RELAXED);
  }

 private:
  static uint32_t claimTile(const Parameters& parameters) {
    uint32_t tile = 0;
    if (__nvvm_read_ptx_sreg_laneid() == 0)
      tile = __atomic_fetch_add(&inMemory<LaunchCounters>(parameters.counters).nextTile, 1, __ATOMIC_RELAXED);
    return fromLane(tile, 0);
  }

  static bool place(const Tiling& tiling, uint32_t tile, uint32_t index, abi::Invocation& invocation) {
    uint32_t row = tile / tiling.columns, width = 1 << tiling.widthBits;
    uint32_t x = tile % tiling.columns * width + (index & (width - 1));
    uint32_t y = row % tiling.rows * (kWarpSize >> tiling.widthBits) + (index >> tiling.widthBits);
    invocation.id[0] = tiling.first[0] + x;
    invocation.id[1] = tiling.first[1] + y;
    invocation.id[2] = tiling.first[2] + row / tiling.rows;
    return x < tiling.size[0] && y < tiling.size[1];
  }

  uint32_t tile_ = 0;
  uint32_t taken_ = kWarpSize;
};

// Nothing reads a candidate after the traversal has resumed. This lets the compiler know.
inline void forgetCandidate(Slot& slot) {
  slot.query.potential = {};
  slot.query.objectRay = {};
}

inline void setControl(abi::QueryRecord& query, abi::Control control) {
  query.state = (query.state & ~abi::kStateControlMask) | control;
}

// The traversal's own state then takes no registers while shaders run.
inline void presumeNewRay(abi::QueryRecord& query) { setControl(query, abi::kControlInitial); }

}  // namespace rl::cuda
