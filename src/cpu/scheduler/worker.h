// One thread's part of a launch.
//
// The worker keeps a few hundred invocations in flight. It runs those that wait at the same site in full
// batches, and traverses the rays of all the others together. Each step sorts invocations into lists and then
// works through one list at a time, since a mispredicted branch costs as much as the step itself.
#pragma once

#include "cpu/scheduler/meter.h"
#include "cpu/scheduler/population.h"
#include "cpu/scheduler/shader_globals.h"
#include "cpu/scheduler/teams.h"
#include "cpu/scheduler/tracer.h"

namespace rl::cpu {

class Worker {
 public:
  Worker(LaunchState& launch, ShaderGlobals& globals, std::byte* memory);

  // May be called again once the supply has been restarted.
  Status run();

 private:
  // Requests are obeyed after this many invocations, while what they wrote is still in the first-level cache.
  static constexpr size_t kRunLength = 32;

  // Invocations of one site that have just run.
  struct Run {
    const uint32_t* invocations;
    uint32_t members;  // a bit for each of them that counts
    uint32_t outcomes[kRunLength + abi::kMaxLanes];
  };

  bool spawn();
  void runQueued(uint32_t site, std::span<const uint32_t> invocations);
  void fill(abi::Batch& batch, const Site& site, std::span<const uint32_t> invocations) const;
  void runBatches(const Site& site, std::span<const uint32_t> invocations);
  bool runTeams();
  void call(const Site& site, std::span<abi::Batch> batches);
  void obeyAll(const Site& site, const Run& run);
  void obey(const Site& site, uint32_t outcome, std::span<const uint32_t> invocations);
  void startQueries(std::span<const uint32_t> invocations, uint32_t site);
  void traverseQueries();

  LaunchState& launch_;
  ShaderGlobals& globals_;
  WorkerMemory memory_;
  std::span<const Site> sites_;
  uint32_t entry_ = 1;
  std::unique_ptr<Meter> meter_ = Meter::of(launch_);
  Population population_;
  Queues queues_;
  Teams teams_;
  Traversals queries_;
  Tracer tracer_;
};

}  // namespace rl::cpu
