// One thread's part of a launch.
//
// The worker keeps a few hundred invocations in flight. It runs those that wait at the same site in full
// batches, and traverses the rays of all the others together. Each step sorts invocations into lists and then
// works through one list at a time, since a mispredicted branch costs as much as the step itself.
#pragma once

#include "cpu/scheduler/population.h"
#include "cpu/scheduler/teams.h"
#include "cpu/scheduler/tracer.h"

namespace rl::cpu {

class Worker {
 public:
  Worker(LaunchState& launch, std::byte* memory);

  Status run();

 private:
  bool spawn();
  void runQueued(uint32_t site, std::span<const uint32_t> invocations);
  bool runTeams();
  void runBatch(const Site& site, abi::Batch& batch);
  void obeyAll();
  void obey(abi::Action action, std::span<const Task> tasks);
  void startQueries(std::span<const Task> tasks);
  void resumeQueries(RayList& rays);
  void traverse();

  // Within one shader, so the invocation's subgroup may have to be kept.
  void resume(Task task, uint32_t variant = 0) {
    if (sites_[task.site].keepsSubgroups) [[unlikely]]
      return teams_.resume(task);
    queues_.push(task, variant);
  }

  LaunchState& launch_;
  WorkerMemory memory_;
  std::span<const Site> sites_;
  uint32_t entry_ = 1;
  Population population_;
  Queues queues_;
  Teams teams_;
  RayList queries_, traces_, done_;
  Tracer tracer_;
  std::array<FixedList<Task>, size_t(abi::Action::EndSearch) + 1> requests_;  // by action
  uint32_t requested_ = 0;                                                    // one bit for each
};

}  // namespace rl::cpu
