// Runs launches on the worker pool.
#pragma once

#include "cpu/scheduler/program.h"
#include "cpu/traversal/traversal.h"
#include "support/pages.h"
#include "support/spares.h"

namespace rl::cpu {

struct LaunchState;

// Thread-safe.
class Scheduler {
 public:
  Scheduler(WorkerPool& workers, Traverser traverse) : workers_(workers), traverse_(traverse) {}

  Status launch(const Program& program, const Launch& launch);

 private:
  Result<Pages> borrowMemory(size_t size);
  // Gives the sum of the threads' times.
  Result<LaunchHistory::Duration> shareWork(LaunchState& state, size_t mostThreads);

  WorkerPool& workers_;
  Traverser traverse_;
  Spares<Pages> spareMemory_;  // kept between launches, so that its pages stay mapped
};

}  // namespace rl::cpu
