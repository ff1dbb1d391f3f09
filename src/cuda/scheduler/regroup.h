// Sorts the invocations of a block by site, so that each warp runs few different shaders.
#pragma once

#include "cuda/scheduler/warp.h"

extern "C" __attribute__((address_space(3))) alignas(16) uint32_t workgroup_memory[];

namespace rl::cuda {

// All threads of the block must make the same calls. Between two regroupings they must meet at a barrier.
class Regrouping {
 public:
  // Before the first barrier.
  static void prepare() { workgroup_memory[thread() % kBins] = 0; }

  // Sites that share a bin stay mixed.
  explicit Regrouping(uint32_t site) {
    uint32_t bin = site % kBins;
    uint32_t rank =
        __scoped_atomic_fetch_add(&workgroup_memory[bin], 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
    __nvvm_barrier_sync(0);
    uint32_t count = workgroup_memory[thread() % kBins], end = count;
    for (uint32_t distance = 1; distance < kBins; distance *= 2) {
      uint32_t below = fromLane(end, thread() % kBins - distance);
      if (thread() % kBins >= distance) end += below;
    }
    target_ = fromLane(end - count, bin) + rank;
  }

  // Hands each value to the thread that takes this one's invocation.
  template <class... Values>
  void exchange(Values&... values) {
    static_assert((sizeof(Values) + ...) <= kExchangedWords * sizeof(uint32_t));
    uint32_t row = 0;
    (send(values, row), ...);
    __nvvm_barrier_sync(0);
    row = 0;
    (receive(values, row), ...);
    prepare();
  }

 private:
  static constexpr uint32_t kBins = kWarpSize;

  static uint32_t thread() { return __nvvm_read_ptx_sreg_tid_x(); }
  static auto& cell(uint32_t row, uint32_t column) {
    return workgroup_memory[kBins + row * rl_plan.blockSize + column];
  }

  void send(uint32_t word, uint32_t& row) const { cell(row++, target_) = word; }
  void send(float word, uint32_t& row) const { send(__builtin_bit_cast(uint32_t, word), row); }
  void send(uint64_t words, uint32_t& row) const {
    send(uint32_t(words), row);
    send(uint32_t(words >> 32), row);
  }

  static uint32_t receive(uint32_t& row) { return cell(row++, thread()); }
  static void receive(uint32_t& word, uint32_t& row) { word = receive(row); }
  static void receive(float& word, uint32_t& row) { word = __builtin_bit_cast(float, receive(row)); }
  static void receive(uint64_t& words, uint32_t& row) {
    words = receive(row);
    words |= uint64_t{receive(row)} << 32;
  }

  uint32_t target_;
};

}  // namespace rl::cuda
