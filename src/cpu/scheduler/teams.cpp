#include "cpu/scheduler/teams.h"

#include <bit>
#include <utility>

namespace rl::cpu {
namespace {

using abi::Action;

template <class Visit>
void forEachBit(uint32_t bits, Visit visit) {
  for (; bits; bits &= bits - 1) visit(std::countr_zero(bits));
}

}  // namespace

void Teams::form(uint32_t site, std::span<const uint32_t> invocations) {
  if (spare_.empty()) {
    spare_.push_back(teams_.size());
    teams_.emplace_back();
  }
  uint32_t index = spare_.back();
  spare_.pop_back();
  teams_[index].members = (1 << invocations.size()) - 1;
  for (uint32_t lane = 0; lane < invocations.size(); ++lane) {
    abi::Invocation& invocation = memory_.at(teams_[index].invocations[lane] = invocations[lane]);
    invocation.team = index;
    invocation.subgroupLane = lane;
    resume({invocations[lane], site});
  }
}

void Teams::resume(Task task) {
  const abi::Invocation& invocation = memory_.at(task.invocation);
  Team& team = teams_[invocation.team];
  team.sites[invocation.subgroupLane] = task.site;
  team.ready |= 1 << invocation.subgroupLane;
  team.traversing &= ~(1 << invocation.subgroupLane);
  if (!std::exchange(team.isListed, true)) listed_.push_back(invocation.team);
}

void Teams::exchange(const Team& team, uint32_t lanes) const {
  uint64_t shares[abi::kSubgroupSize] = {};
  forEachBit(lanes, [&](int lane) { shares[lane] = memory_.at(team.invocations[lane]).operand; });
  forEachBit(lanes,
             [&](int lane) { std::ranges::copy(shares, memory_.at(team.invocations[lane]).exchanged); });
}

uint32_t Teams::takeReady(abi::Batch& batch) {
  for (; !listed_.empty(); listed_.pop_back()) {
    Team& team = teams_[listed_.back()];
    team.isListed = team.ready && !team.traversing;
    if (!team.isListed) continue;

    uint32_t site = UINT32_MAX, lanes = 0;
    forEachBit(team.ready, [&](int lane) { site = std::min(site, team.sites[lane]); });
    forEachBit(team.ready, [&](int lane) { lanes |= uint32_t(team.sites[lane] == site) << lane; });
    team.ready &= ~lanes;
    batch.activeLanes = lanes;
    for (uint32_t lane = 0; lane < abi::kSubgroupSize; ++lane) {
      batch.invocations[lane] = team.invocations[lanes >> lane & 1 ? lane : std::countr_zero(lanes)];
      batch.frames[lane] = batch.invocations[lane] + memory_.at(batch.invocations[lane]).frame;
    }
    if (sites_[site].exchanges) exchange(team, lanes);
    return site;
  }
  return 0;
}

void Teams::noteOutcomes(const abi::Batch& batch) {
  Team& team = teams_[listed_.back()];
  forEachBit(batch.activeLanes, [&](int lane) {
    Action action = abi::actionOf(batch.outcomes[lane]);
    if (action == Action::Traverse) team.traversing |= 1 << lane;
    if (action >= Action::Trace) team.members &= ~(1 << lane);
  });
  if (!team.members) spare_.push_back(listed_.back());
}

}  // namespace rl::cpu
