#include "cpu/scheduler/worker.h"

namespace rl::cpu {
namespace {

using abi::Action;

TraversalResult resultOf(uint32_t state) {
  bool isCandidate = (state & abi::kStateControlMask) == abi::kControlContinue;
  uint32_t detail = isCandidate ? abi::kStateProceduralCandidate : abi::kStateStatusMask;
  return TraversalResult((isCandidate ? kTriangleCandidate : kMissed) + ((state & detail) != 0));
}

}  // namespace

Worker::Worker(LaunchState& launch, std::byte* memory)
    : launch_(launch),
      plan_(launch.plan),
      isCompute_(launch.program.computeShader()),
      memory_(memory),
      sites_(launch.program.sites()),
      queues_(launch.program.queueCount(), plan_.invocations),
      teams_(memory, sites_),
      tables_(launch.globals, sites_),
      rays_{std::vector<uint32_t>(plan_.invocations), std::vector<uint32_t>(plan_.invocations)},
      traversed_(rays_),
      idle_(plan_.invocations),
      workgroups_(plan_.workgroups),
      claim_(launch.supply) {
  for (uint32_t i = 0; i < plan_.invocations; ++i) idle_[plan_.invocations - 1 - i] = i * plan_.stride;
  for (uint32_t i = 0; i < plan_.workgroups; ++i) {
    workgroups_[i].memory =
        uint64_t(memory) + uint64_t(plan_.invocations) * plan_.stride + i * plan_.workgroupStride;
    idleWorkgroups_.push_back(i);
  }
  prototype_.frame = plan_.stackStart;
}

Status Worker::run() {
  if (!isCompute_) entry_ = tables_.find(Stage::RayGeneration, 0, prototype_);
  if (entry_ == ShaderTables::kInvalid) return makeError(ErrorKind::DeviceLost, tables_.error());
  if (entry_ == 0) return {};

  while (!error_) {
    runReady();
    if (spawn()) continue;
    // Half-empty batches are the lesser waste once most invocations wait in them.
    size_t inFlight = plan_.invocations - idle_.size();
    if (2 * rays_.count < inFlight && queues_.closeFullest()) continue;
    if (rays_.count == 0) return {};
    traverse();
  }
  return *error_;
}

void Worker::fail(uint32_t invocation, const std::string& why) {
  const uint32_t* id = at(invocation).id;
  if (!error_)
    error_ = makeError(ErrorKind::DeviceLost, why, " (launch ID ", id[0], ", ", id[1], ", ", id[2], ")");
}

// --- Starting invocations.

bool Worker::spawn() {
  bool hasSpawned = false;
  for (; idle_.size() >= abi::kSubgroupSize && (unspawned_ || openGroup()); hasSpawned = true)
    spawnSubgroup();
  return hasSpawned;
}

bool Worker::openGroup() {
  if (isSupplyEmpty_ || (plan_.workgroups && idleWorkgroups_.empty())) return false;
  Extent id, size = launch_.supply.groupSize();
  isSupplyEmpty_ = !claim_.nextGroup(id);
  if (isSupplyEmpty_) return false;
  for (size_t axis = 0; axis < id.size(); ++axis) origin_[axis] = id[axis] * size[axis];
  local_ = {};
  unspawned_ = volumeOf(size);
  if (plan_.workgroups) {
    Workgroup& workgroup = workgroups_[prototype_.workgroup = idleWorkgroups_.back()];
    idleWorkgroups_.pop_back();
    std::ranges::copy(id, workgroup.id);
    workgroup.unfinished = unspawned_;
    prototype_.workgroupMemory = workgroup.memory;
    std::memset(reinterpret_cast<void*>(workgroup.memory), 0, plan_.workgroupStride);
  }
  return true;
}

void Worker::spawnSubgroup() {
  const Site& site = sites_[entry_];
  const Extent size = launch_.supply.groupSize(), end = launch_.end, origin = origin_;
  auto [x, y, z] = local_;
  uint32_t count = std::min(unspawned_, abi::kSubgroupSize);
  for (unspawned_ -= count; count > 0; --count) {
    if (origin[0] + x < end[0] && origin[1] + y < end[1]) {
      uint32_t offset = idle_.back();
      idle_.pop_back();
      Invocation& invocation = at(offset);
      std::memcpy(&invocation, &prototype_, offsetof(Invocation, exchanged));
      invocation.id[0] = origin[0] + x;
      invocation.id[1] = origin[1] + y;
      invocation.id[2] = origin[2] + z;
      queues_.push(site.queue, entry_, site.lanes, offset, offset + plan_.stackStart);
    }
    if (++x < size[0]) continue;
    x = 0;
    if (++y < size[1]) continue;
    y = 0;
    ++z;
  }
  local_ = {x, y, z};
  if (site.keepsSubgroups) queues_.close(site.queue);
}

// --- Running them.

void Worker::runReady() {
  for (WaitingBatch ofTeam;;) {
    if (WaitingBatch* batch = queues_.takeReady()) {
      batch->activeLanes = (1 << batch->count) - 1;
      if (sites_[batch->site].keepsSubgroups)
        teams_.form(*batch);
      else
        runBatch(*batch);
      queues_.release(batch);
    } else if (teams_.takeReady(ofTeam)) {
      runBatch(ofTeam);
    } else {
      return;
    }
  }
}

void Worker::runBatch(WaitingBatch& batch) {
  const Site& site = sites_[batch.site];
  uint32_t first = std::countr_zero(batch.activeLanes);
  for (uint32_t idle = ((1 << site.lanes) - 1) & ~batch.activeLanes; idle; idle &= idle - 1) {
    batch.invocations[std::countr_zero(idle)] = batch.invocations[first];
    batch.frames[std::countr_zero(idle)] = batch.frames[first];
  }
  site.function(&launch_.globals, workgroups_.data(), memory_, &batch);
  for (uint32_t lanes = batch.activeLanes; lanes; lanes &= lanes - 1)
    obey(batch.invocations[std::countr_zero(lanes)], site, batch.outcomes[std::countr_zero(lanes)]);
}

void Worker::obey(uint32_t invocation, const Site& site, uint32_t outcome) {
  auto action = Action(outcome & ((1 << abi::kActionBits) - 1));
  uint32_t next = site.entry + (outcome >> abi::kActionBits);
  if (action == Action::Traverse) return startQuery(invocation, next);
  if (action == Action::Yield || action == Action::Exchange) return resume(invocation, next);
  if (action == Action::Barrier) return arrive(invocation, next);
  if (at(invocation).team) teams_.leave(at(invocation));
  if (action == Action::Finish) return finish(invocation);
  obeyInPipeline(invocation, site, action, next);
}

// --- Ray queries.

void Worker::startQuery(uint32_t invocation, uint32_t site) {
  Invocation& state = at(invocation);
  uint32_t slot = state.operand - uint64_t(memory_);
  uint32_t word = at<abi::QueryRecord>(slot).state;
  if ((word & abi::kStateControlMask) == abi::kControlDone) return resume(invocation, site, resultOf(word));
  state.site = site;
  if (state.team) teams_.awaitTraversal(state);
  addRay(invocation, slot);
}

void Worker::traverse() {
  std::swap(rays_, traversed_);
  rays_.count = 0;
  launch_.traverse(memory_, traversed_.slots.data(), traversed_.count);
  for (uint32_t i = 0; i < traversed_.count; ++i) {
    uint32_t invocation = traversed_.invocations[i], slot = traversed_.slots[i];
    if (slot - invocation < plan_.stackStart)
      continueTrace(invocation);
    else
      resume(invocation, at(invocation).site, resultOf(at<abi::QueryRecord>(slot).state));
  }
}

// --- Workgroups.

void Worker::arrive(uint32_t invocation, uint32_t site) {
  at(invocation).site = site;
  Workgroup& workgroup = workgroups_[at(invocation).workgroup];
  workgroup.atBarrier.push_back(invocation);
  releaseBarrier(workgroup);
}

// Invocations that have finished count as arrived, as they do on GPUs.
void Worker::releaseBarrier(Workgroup& workgroup) {
  if (workgroup.atBarrier.size() < workgroup.unfinished) return;
  for (uint32_t invocation : workgroup.atBarrier) resume(invocation, at(invocation).site);
  workgroup.atBarrier.clear();
}

void Worker::finish(uint32_t invocation) {
  idle_.push_back(invocation);
  if (!plan_.workgroups) return;
  uint16_t index = at(invocation).workgroup;
  if (--workgroups_[index].unfinished == 0) idleWorkgroups_.push_back(index);
  releaseBarrier(workgroups_[index]);
}

}  // namespace rl::cpu
