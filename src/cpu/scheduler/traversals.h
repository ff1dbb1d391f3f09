// Slots on their way to the traverser and back.
#pragma once

#include <array>

#include "cpu/scheduler/detour.h"
#include "cpu/scheduler/fixed_list.h"
#include "cpu/scheduler/launch_state.h"

namespace rl::cpu {

class Traversals {
 public:
  using List = FixedList<uint32_t, kListSlack>;

  Traversals(const LaunchState& launch, WorkerMemory memory)
      : traverse_(launch.traverse),
        detour_(detourFor(launch)),
        memory_(memory),
        waiting_(launch.plan.invocations) {
    for (List& list : results_) list = List(launch.plan.invocations);
  }

  List& waiting() { return waiting_; }
  List& with(TraversalResult result) { return results_[result]; }

  // Paused slots wait again.
  void run() {
    std::span<const uint32_t> slots = waiting_.takeAll();
    ResultLists ends;
    for (size_t result = 0; result < kTraversalResults; ++result) ends[result] = results_[result].end();
    if (detour_) [[unlikely]]
      detour_->traverse(memory_.base, slots, ends);
    else
      traverse_(memory_.base, slots.data(), slots.size(), ends);
    for (size_t result = 0; result < kTraversalResults; ++result) results_[result].extendTo(ends[result]);
    waiting_.add(results_[kPaused].takeAll());
  }

 private:
  Traverser traverse_;
  std::unique_ptr<Detour> detour_;
  WorkerMemory memory_;
  List waiting_;
  std::array<List, kTraversalResults> results_;
};

}  // namespace rl::cpu
