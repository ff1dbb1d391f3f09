// Keeps the subgroups of shaders with cross-lane operations together.
//
// A team runs once none of its lanes is being traversed, and then only the lanes at its earliest site. The
// compiler numbers sites, and adds yields, so that this brings parted lanes together again.
#pragma once

#include <vector>

#include "cpu/scheduler/batch_queues.h"

namespace rl::cpu {

class Teams {
 public:
  Teams(std::byte* memory, std::span<const Site> sites) : memory_(memory), sites_(sites) {}

  // The lanes become ready at the batch's site.
  void form(const WaitingBatch& batch);

  // These take an invocation whose `team` is not 0.
  void resume(const abi::Invocation& lane, uint32_t site);
  void awaitTraversal(const abi::Invocation& lane) { teamOf(lane).traversing |= 1 << lane.subgroupLane; }
  void leave(abi::Invocation& lane);

  // Fills in the next lanes to run, if any. They are no longer ready.
  bool takeReady(WaitingBatch& batch);

 private:
  // Sets of lanes are bit masks.
  struct Team {
    uint32_t invocations[abi::kSubgroupSize];
    uint32_t sites[abi::kSubgroupSize];
    uint32_t members;
    uint32_t ready;
    uint32_t traversing;
    bool isListed;
  };

  Team& teamOf(const abi::Invocation& lane) { return teams_[lane.team - 1]; }
  abi::Invocation& at(uint32_t offset) const { return *reinterpret_cast<abi::Invocation*>(memory_ + offset); }
  void list(Team& team);
  void exchange(const Team& team, uint32_t lanes) const;

  std::byte* memory_;
  std::span<const Site> sites_;
  std::vector<Team> teams_;
  std::vector<uint32_t> listed_;  // teams that may be able to run
  std::vector<uint32_t> spare_;
};

}  // namespace rl::cpu
