// The step counter of one instruction set.
#include "cpu/traversal/step_counter.h"
#include "cpu/traversal/stream.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

// Without packets, a ray's steps do not depend on its company.
void countSteps(CountedSlot* slots, size_t count) {
  static_assert(offsetof(CountedSlot, steps) == sizeof(Slot));
  TriangleTests triangleTests;
  for (size_t first = 0; first < count; first += kBatchSize) {
    const Slots batch{reinterpret_cast<std::byte*>(slots + first)};
    Arrivals closest, firstHit;
    for (size_t i = 0; i < shaderlib::lesser(count - first, kBatchSize); ++i) {
      const uint32_t ray = i * sizeof(CountedSlot), control = batch[ray].query.state & abi::kStateControlMask;
      if (control == abi::kControlDone || control == kControlPaused) continue;
      Arrivals& arrivals = batch[ray].query.flags & abi::kRayFirstHit ? firstHit : closest;
      (control == abi::kControlInitial ? arrivals.fresh : arrivals.resumed).add(ray);
    }
    Stream<false, true>(batch, triangleTests).run(closest, 0);
    Stream<true, true>(batch, triangleTests).run(firstHit, 0);
  }
}

}  // namespace rl::cpu::RL_INSTRUCTION_SET
