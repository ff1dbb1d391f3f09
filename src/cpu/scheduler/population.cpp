#include "cpu/scheduler/population.h"

namespace rl::cpu {

Population::Population(LaunchState& launch, WorkerMemory memory)
    : launch_(launch),
      memory_(memory),
      idle_(launch.plan.invocations),
      spawned_(launch.plan.invocations),
      released_(launch.plan.invocations),
      workgroups_(launch.plan.workgroups),
      claim_(launch.supply) {
  const WorkerPlan& plan = launch.plan;
  for (uint32_t i = plan.invocations; i-- > 0;) idle_.add(i * plan.stride);
  for (uint32_t i = 0; i < plan.workgroups; ++i) {
    workgroups_[i].memory =
        uint64_t(memory.base) + plan.workgroupStart() + uint64_t(i) * plan.workgroupStride;
    idleWorkgroups_.push_back(i);
  }
  prototype_.frame = plan.stackStart;
}

std::span<const uint32_t> Population::spawn(uint32_t most) {
  const size_t unit = launch_.plan.invocations == 1 ? 1 : abi::kSubgroupSize;
  // A tile at the launch's edge may have a stretch with no invocations.
  while (spawned_.empty() && idle_.size() >= unit && (unspawned_ || openGroup()))
    spawnNext(std::min<size_t>({unspawned_, most, idle_.size() & -unit}));
  return spawned_.takeAll();
}

bool Population::openGroup() {
  if (isSupplyEmpty_ || (!workgroups_.empty() && idleWorkgroups_.empty())) return false;
  Extent id, size = launch_.supply.groupSize();
  isSupplyEmpty_ = !claim_.nextGroup(id);
  if (isSupplyEmpty_) return false;
  for (size_t axis = 0; axis < id.size(); ++axis)
    origin_[axis] = launch_.origin[axis] + id[axis] * size[axis];
  local_ = {};
  unspawned_ = volumeOf(size);
  if (workgroups_.empty()) return true;

  Workgroup& workgroup = workgroups_[prototype_.workgroup = idleWorkgroups_.back()];
  idleWorkgroups_.pop_back();
  workgroup.unfinished = unspawned_;
  prototype_.workgroupMemory = workgroup.memory;
  std::memset(reinterpret_cast<void*>(workgroup.memory), 0, launch_.plan.workgroupStride);
  return true;
}

void Population::spawnNext(uint32_t count) {
  const Extent size = launch_.supply.groupSize(), end = launch_.end, origin = origin_;
  const abi::Invocation prototype = prototype_;
  auto [x, y, z] = local_;
  for (unspawned_ -= count; count > 0; --count) {
    if (origin[0] + x < end[0] && origin[1] + y < end[1]) {
      uint32_t offset = idle_.takeLast();
      abi::Invocation& invocation = memory_.at(offset);
      std::memcpy(&invocation, &prototype, offsetof(abi::Invocation, exchanged));
      invocation.id[0] = origin[0] + x;
      invocation.id[1] = origin[1] + y;
      invocation.id[2] = origin[2] + z;
      spawned_.add(offset);
    }
    if (++x < size[0]) continue;
    x = 0;
    if (++y < size[1]) continue;
    y = 0;
    ++z;
  }
  local_ = {x, y, z};
}

void Population::finish(std::span<const uint32_t> invocations) {
  idle_.add(invocations);
  if (workgroups_.empty()) return;
  for (uint32_t invocation : invocations) {
    uint32_t index = memory_.at(invocation).workgroup;
    if (--workgroups_[index].unfinished == 0) idleWorkgroups_.push_back(index);
    releaseIfComplete(workgroups_[index]);
  }
}

void Population::waitAtBarrier(std::span<const uint32_t> invocations, uint32_t site) {
  for (uint32_t invocation : invocations) {
    Workgroup& workgroup = workgroups_[memory_.at(invocation).workgroup];
    workgroup.atBarrier.push_back({invocation, site});
    releaseIfComplete(workgroup);
  }
}

// Invocations that have finished count as arrived, as they do on GPUs.
void Population::releaseIfComplete(Workgroup& workgroup) {
  if (workgroup.atBarrier.size() < workgroup.unfinished) return;
  for (Task task : workgroup.atBarrier) released_.add(task);
  workgroup.atBarrier.clear();
}

}  // namespace rl::cpu
