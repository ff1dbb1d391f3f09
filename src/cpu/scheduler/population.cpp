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
  using Id = uint32_t __attribute__((ext_vector_type(4)));  // with the word after it
  constexpr size_t kRest = offsetof(abi::Invocation, exchanged) - sizeof(Id);
  auto [x, y, z] = local_;
  // The lists' ends stay in registers, which they would not across stores to invocations.
  const WorkerMemory memory = memory_;
  uint32_t *idle = idle_.end(), *spawned = spawned_.end();
  for (unspawned_ -= count; count > 0;) {
    const uint32_t rowEnd = std::min(x + count, size[0]);
    count -= rowEnd - x;
    const uint32_t last = origin[1] + y < end[1] ? std::min(rowEnd, end[0] - std::min(origin[0], end[0])) : 0;
    for (Id id{origin[0] + x, origin[1] + y, origin[2] + z, prototype.subgroupLane}; x < last;
         ++x, id += Id{1, 0, 0, 0}) {
      std::byte* invocation = memory.base + (*spawned++ = *--idle);
      std::memcpy(invocation, &id, sizeof id);
      std::memcpy(invocation + sizeof id, &prototype.operand, kRest);
    }
    x = rowEnd;
    if (x < size[0]) break;
    x = 0;
    if (++y < size[1]) continue;
    y = 0;
    ++z;
  }
  idle_.extendTo(idle);
  spawned_.extendTo(spawned);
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
