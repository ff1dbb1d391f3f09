#include "cpu/scheduler/teams.h"

namespace rl::cpu {
namespace {

template <class Visit>
void forEachBit(uint32_t bits, Visit visit) {
  for (; bits; bits &= bits - 1) visit(std::countr_zero(bits));
}

}  // namespace

void Teams::form(const WaitingBatch& batch) {
  if (spare_.empty()) {
    spare_.push_back(teams_.size());
    teams_.emplace_back();
  }
  uint32_t index = spare_.back();
  spare_.pop_back();
  teams_[index].members = (1 << batch.count) - 1;
  for (uint32_t lane = 0; lane < batch.count; ++lane) {
    abi::Invocation& invocation = at(teams_[index].invocations[lane] = batch.invocations[lane]);
    invocation.team = index + 1;
    invocation.subgroupLane = lane;
    resume(invocation, batch.site);
  }
}

void Teams::list(Team& team) {
  if (!std::exchange(team.isListed, true)) listed_.push_back(&team - teams_.data());
}

void Teams::resume(const abi::Invocation& lane, uint32_t site) {
  Team& team = teamOf(lane);
  team.sites[lane.subgroupLane] = site;
  team.ready |= 1 << lane.subgroupLane;
  team.traversing &= ~(1 << lane.subgroupLane);
  list(team);
}

void Teams::leave(abi::Invocation& lane) {
  Team& team = teamOf(lane);
  team.members &= ~(1 << lane.subgroupLane);
  if (!team.members) spare_.push_back(lane.team - 1);
  lane.team = 0;
}

void Teams::exchange(const Team& team, uint32_t lanes) const {
  uint64_t shares[abi::kSubgroupSize] = {};
  forEachBit(lanes, [&](int lane) { shares[lane] = at(team.invocations[lane]).operand; });
  forEachBit(lanes, [&](int lane) { std::ranges::copy(shares, at(team.invocations[lane]).exchanged); });
}

bool Teams::takeReady(WaitingBatch& batch) {
  while (!listed_.empty()) {
    Team& team = teams_[listed_.back()];
    if (!team.ready || team.traversing) {
      team.isListed = false;
      listed_.pop_back();
      continue;
    }
    batch.site = ~0u;
    batch.activeLanes = 0;
    forEachBit(team.ready, [&](int lane) { batch.site = std::min(batch.site, team.sites[lane]); });
    forEachBit(team.ready, [&](int lane) { batch.activeLanes |= (team.sites[lane] == batch.site) << lane; });
    team.ready &= ~batch.activeLanes;
    forEachBit(batch.activeLanes, [&](int lane) {
      batch.invocations[lane] = team.invocations[lane];
      batch.frames[lane] = team.invocations[lane] + at(team.invocations[lane]).frame;
    });
    if (sites_[batch.site].stop == abi::Action::Exchange) exchange(team, batch.activeLanes);
    return true;
  }
  return false;
}

}  // namespace rl::cpu
