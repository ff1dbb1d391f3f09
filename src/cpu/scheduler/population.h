// A worker's invocations from their start to their end, and the workgroups that they belong to.
#pragma once

#include <cstring>

#include "cpu/scheduler/fixed_list.h"
#include "cpu/scheduler/launch_state.h"

namespace rl::cpu {

class Population {
 public:
  Population(LaunchState& launch, WorkerMemory memory);

  // What each new invocation starts as.
  abi::Invocation& prototype() { return prototype_; }

  size_t inFlight() const { return launch_.plan.invocations - idle_.size(); }

  // Starts the invocations of the next subgroups, `most` at most and all of one workgroup, in order. The
  // result is empty if there is no room or no work; it lasts until the next call.
  std::span<const uint32_t> spawn(uint32_t most);

  // Looks at the supply again, even if it was empty.
  void reopen() { isSupplyEmpty_ = false; }

  void finish(std::span<const uint32_t> invocations);
  void waitAtBarrier(std::span<const uint32_t> invocations, uint32_t site);

  // Those whose barrier the two calls above have completed.
  std::span<const Task> takeReleased() { return released_.takeAll(); }

 private:
  struct Workgroup {
    uint64_t memory = 0;
    size_t unfinished = 0;
    std::vector<Task> atBarrier;
  };

  bool openGroup();
  void spawnNext(uint32_t count);
  void releaseIfComplete(Workgroup& workgroup);

  LaunchState& launch_;
  WorkerMemory memory_;
  abi::Invocation prototype_{};
  FixedList<uint32_t> idle_, spawned_;
  FixedList<Task> released_;
  std::vector<Workgroup> workgroups_;
  std::vector<uint32_t> idleWorkgroups_;

  // Where spawning has got to.
  Supply::Claim claim_;
  Extent origin_{}, local_{};
  uint32_t unspawned_ = 0;
  bool isSupplyEmpty_ = false;
};

}  // namespace rl::cpu
