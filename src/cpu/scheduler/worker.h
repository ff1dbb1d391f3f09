// One thread's part of a launch.
//
// The worker keeps a few hundred invocations in flight. It runs those that wait at the same site in full
// batches, and traverses the rays of all the others together.
#pragma once

#include <optional>

#include "cpu/scheduler/shader_tables.h"
#include "cpu/scheduler/supply.h"
#include "cpu/scheduler/teams.h"
#include "cpu/traversal/traversal.h"

namespace rl::cpu {

// A worker's memory holds `invocations` at intervals of `stride`, and then the memory of `workgroups`.
struct WorkerPlan {
  uint32_t invocations;
  uint32_t stride;
  uint32_t stackStart;  // offsets within an invocation
  uint32_t stackEnd;
  uint32_t workgroups;  // 0 if invocations share nothing
  uint32_t workgroupStride;

  uint64_t memorySize() const {
    return uint64_t(invocations) * stride + uint64_t(workgroups) * workgroupStride + abi::kSparePageSize;
  }
};

struct LaunchState {
  const Program& program;
  const abi::DispatchGlobals& globals;
  Traverser traverse;
  WorkerPlan plan;
  Supply supply;
  Extent end;  // invocations at or past this ID do not run
};

class Worker {
 public:
  Worker(LaunchState& launch, std::byte* memory);

  Status run();

 private:
  using Invocation = abi::Invocation;

  struct Workgroup : abi::Workgroup {
    uint32_t unfinished = 0;
    std::vector<uint32_t> atBarrier;
  };

  // Slots that wait for traversal, and their invocations.
  struct Rays {
    std::vector<uint32_t> slots, invocations;
    uint32_t count = 0;
  };

  template <class T = Invocation>
  T& at(uint32_t offset) const {
    return *reinterpret_cast<T*>(memory_ + offset);
  }

  // worker.cpp: the loop, and what compute shaders need.
  bool spawn();
  bool openGroup();
  void spawnSubgroup();
  void runReady();
  void runBatch(WaitingBatch& batch);
  void obey(uint32_t invocation, const Site& site, uint32_t outcome);
  void traverse();
  void startQuery(uint32_t invocation, uint32_t site);
  void arrive(uint32_t invocation, uint32_t site);
  void finish(uint32_t invocation);
  void releaseBarrier(Workgroup& workgroup);
  [[gnu::cold]] void fail(uint32_t invocation, const std::string& why);

  void resume(uint32_t invocation, uint32_t site, uint32_t queue = 0) {
    const Invocation& state = at(invocation);
    if (state.team) [[unlikely]]
      return teams_.resume(state, site);
    queues_.push(sites_[site].queue + queue, site, sites_[site].lanes, invocation, invocation + state.frame);
  }

  void addRay(uint32_t invocation, uint32_t slot) {
    rays_.slots[rays_.count] = slot;
    rays_.invocations[rays_.count++] = invocation;
  }

  // worker_rays.cpp: what ray-tracing pipelines add.
  void obeyInPipeline(uint32_t invocation, const Site& site, abi::Action action, uint32_t next);
  void pushFrame(uint32_t invocation, const Site& caller, uint32_t returnSite);
  void popFrame(uint32_t invocation);
  bool enter(uint32_t invocation, Stage stage, uint64_t record);
  void addTrace(uint32_t invocation) { addRay(invocation, invocation + abi::kTraceSlotOffset); }
  void continueTrace(uint32_t invocation);
  void acceptTriangle(uint32_t invocation, bool endsSearch);
  void endTrace(uint32_t invocation);
  abi::QueryRecord& traceOf(uint32_t invocation) const {
    return at<abi::QueryRecord>(invocation + abi::kTraceSlotOffset);
  }

  LaunchState& launch_;
  const WorkerPlan plan_;
  const bool isCompute_;
  std::byte* memory_;
  std::span<const Site> sites_;
  BatchQueues queues_;
  Teams teams_;
  ShaderTables tables_;
  Rays rays_, traversed_;
  std::vector<uint32_t> idle_;  // invocations not in use
  std::vector<Workgroup> workgroups_;
  std::vector<uint16_t> idleWorkgroups_;

  // Where spawning has got to.
  Supply::Claim claim_;
  Extent origin_{}, local_{};
  uint32_t unspawned_ = 0;
  bool isSupplyEmpty_ = false;
  uint32_t entry_ = 1;
  Invocation prototype_{};

  std::optional<Error> error_;
};

}  // namespace rl::cpu
