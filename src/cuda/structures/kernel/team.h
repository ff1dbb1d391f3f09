// All the threads of the build kernel. They take steps together: no thread starts one before all have ended
// the last. On the host the team is one thread.
#pragma once

#include "cuda/structures/job.h"

namespace rl::cuda {

template <class T>
T addAtomically(T& sum, T value) {
  return __scoped_atomic_fetch_add(&sum, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

template <class T>
T loadAtomically(const T& value) {
  return __scoped_atomic_load_n(&value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

// Most values change nothing, and reading is far cheaper where many threads meet.
inline void raiseAtomically(uint32_t& most, uint32_t value) {
  if (value > loadAtomically(most))
    __scoped_atomic_fetch_max(&most, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

// All the reads come first, so that none waits for another.
template <uint32_t Axes>
void widenAtomically(Span<Axes>& span, const Span<Axes>& part) {
  Span<Axes> seen;
#pragma unroll
  for (uint32_t axis = 0; axis < Axes; ++axis) {
    seen.lowest[axis] = loadAtomically(span.lowest[axis]);
    seen.highest[axis] = loadAtomically(span.highest[axis]);
  }
#pragma unroll
  for (uint32_t axis = 0; axis < Axes; ++axis) {
    if (part.lowest[axis] < seen.lowest[axis])
      __scoped_atomic_fetch_min(&span.lowest[axis], part.lowest[axis], __ATOMIC_RELAXED,
                                __MEMORY_SCOPE_DEVICE);
    if (part.highest[axis] > seen.highest[axis])
      __scoped_atomic_fetch_max(&span.highest[axis], part.highest[axis], __ATOMIC_RELAXED,
                                __MEMORY_SCOPE_DEVICE);
  }
}

// The last of `count` elements whose `start` is at most `value`.
template <class T>
const T& lastUpTo(const T* elements, uint32_t count, uint32_t T::* start, uint32_t value) {
  while (count > 1) {
    uint32_t half = count / 2;
    if (elements[half].*start <= value) elements += half;
    count -= half;
  }
  return *elements;
}

class Team {
 public:
  explicit Team(const Batch& batch) : batch_(batch) {}

  Control& control() const { return *batch_.control; }

  // One step: `work(job, slot)` for each slot of each job.
  template <class Work>
  void forEachSlot(const Work& work) {
    for (uint64_t i = rank(); i < batch_.slotCount; i += size()) {
      const Job& job = lastUpTo(batch_.jobs, batch_.jobCount, &Job::firstSlot, i);
      work(job, uint32_t(i - job.firstSlot));
    }
    meet();
  }

  template <class Work>
  void forEachJob(const Work& work) {
    for (uint32_t i = rank(); i < batch_.jobCount; i += size()) work(batch_.jobs[i]);
    meet();
  }

  // The same for as many slots as each job has items.
  template <class Work>
  void forEachItem(const Work& work) {
    forEachSlot([&](const Job& job, uint32_t slot) {
      if (slot < job.counters->items) work(job, slot);
    });
  }

  // Any thread may ask, within a step, for a loop to go on. All learn of it just after that step. The next
  // step must not ask, or a quick thread's request could reach a slow one.
  void askForMore() const { raiseAtomically(control().lastRequest, steps_ + 1); }
  bool wantsMore() const { return loadAtomically(control().lastRequest) == steps_; }

 private:
#ifdef __NVPTX__
  static uint32_t rank() {
    return __nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x();
  }
  static uint32_t size() { return __nvvm_read_ptx_sreg_nctaid_x() * __nvvm_read_ptx_sreg_ntid_x(); }

  // The launch is cooperative, so every block is running.
  void meet() {
    uint32_t goal = ++steps_ * __nvvm_read_ptx_sreg_nctaid_x();
    __nvvm_barrier_sync(0);
    if (__nvvm_read_ptx_sreg_tid_x() == 0) {
      __nvvm_membar_gl();
      addAtomically(control().arrivals, 1u);
      while (loadAtomically(control().arrivals) < goal) continue;
      __nvvm_membar_gl();
    }
    __nvvm_barrier_sync(0);
  }
#else
  static uint32_t rank() { return 0; }
  static uint32_t size() { return 1; }
  void meet() { ++steps_; }
#endif

  Batch batch_;
  uint32_t steps_ = 0;
};

}  // namespace rl::cuda
