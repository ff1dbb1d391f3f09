// Keeps the subgroups of shaders with cross-lane operations together.
//
// A team runs once none of its lanes is being traversed, and then only the lanes at its earliest site. The
// compiler numbers sites, and adds yields, so that this brings parted lanes together again.
#pragma once

#include "cpu/scheduler/launch_state.h"

namespace rl::cpu {

class Teams {
 public:
  Teams(WorkerMemory memory, std::span<const Site> sites) : memory_(memory), sites_(sites) {}

  // Takes a subgroup's invocations in lane order. They become ready at `site`.
  void form(uint32_t site, std::span<const uint32_t> invocations);

  void resume(Task task);

  // Fills in the next lanes to run, which are then no longer ready, and returns their site; 0 if there are
  // none.
  uint32_t takeReady(abi::Batch& batch);

  // After the batch has run. A lane leaves its team when it leaves the shader, even for a call.
  void noteOutcomes(const abi::Batch& batch);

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

  void exchange(const Team& team, uint32_t lanes) const;

  WorkerMemory memory_;
  std::span<const Site> sites_;
  std::vector<Team> teams_;
  std::vector<uint32_t> listed_;  // teams that may be able to run; the last is the one that has just run
  std::vector<uint32_t> spare_;
};

}  // namespace rl::cpu
