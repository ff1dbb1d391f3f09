#include "cpu/scheduler/worker.h"

namespace rl::cpu {

using abi::Action;

Worker::Worker(LaunchState& launch, std::byte* memory)
    : launch_(launch),
      memory_{memory},
      sites_(launch.program.sites()),
      population_(launch, memory_),
      queues_(launch, memory_),
      teams_(memory_, sites_),
      querySlots_(launch.plan.invocations),
      queryTasks_(launch.plan.invocations),
      tracer_(launch, memory_, queues_) {}

Status Worker::run() {
  if (!launch_.program.computeShader()) entry_ = tracer_.findRayGeneration(population_.prototype());
  auto runQueued = std::bind_front(&Worker::runQueued, this);
  while (entry_ && !tracer_.error()) {
    if (queues_.runFull(runQueued) || runTeams() || spawn()) continue;
    // Half-empty batches are the lesser waste once most invocations wait in them.
    size_t rays = querySlots_.size() + tracer_.rayCount();
    if (2 * rays < population_.inFlight() && queues_.runLongest(runQueued)) continue;
    if (rays == 0) break;
    if (!querySlots_.empty()) traverseQueries();
    if (tracer_.rayCount()) tracer_.traverse();
  }
  if (const std::optional<Error>& error = tracer_.error()) return *error;
  return {};
}

bool Worker::spawn() {
  bool formsTeams = sites_[entry_].grouping == Site::Grouping::NewTeam;
  for (bool hasSpawned = false;; hasSpawned = true) {
    std::span<const uint32_t> spawned = population_.spawn(formsTeams ? abi::kSubgroupSize : UINT32_MAX);
    if (spawned.empty()) return hasSpawned;
    if (formsTeams)
      teams_.form(entry_, spawned);
    else
      queues_.push(spawned, entry_);
  }
}

// --- Running shaders.

void Worker::runQueued(uint32_t site, std::span<const uint32_t> invocations) {
  auto forEachPart = [&](size_t length, auto visit) {
    for (size_t first = 0; first < invocations.size(); first += length)
      visit(invocations.subspan(first, std::min(length, invocations.size() - first)));
  };
  switch (sites_[site].grouping) {
    case Site::Grouping::Batch:
      return forEachPart(kRunLength, [&](auto part) { runBatches(sites_[site], part); });
    case Site::Grouping::NewTeam:
      return forEachPart(abi::kSubgroupSize, [&](auto part) { teams_.form(site, part); });
    case Site::Grouping::OwnTeam:
      // Lanes that stopped together go on together, whatever their traversals found.
      for (uint32_t invocation : invocations) teams_.resume({invocation, site - sites_[site].result});
  }
}

// The list can be read past its end.
void Worker::runBatches(const Site& site, std::span<const uint32_t> invocations) {
  const bool isRoot = site.stage == Stage::Compute || site.stage == Stage::RayGeneration;
  const uint32_t stackStart = launch_.plan.stackStart;
  const size_t lanes = site.lanes;
  Run run;
  run.count = invocations.size();
  for (size_t first = 0; first < run.count; first += lanes) {
    size_t count = std::min(lanes, run.count - first);
    abi::Batch batch;
    batch.activeLanes = (1 << count) - 1;
    std::memcpy(batch.invocations, &invocations[first], sizeof batch.invocations);
    if (count < lanes) [[unlikely]]
      std::fill(batch.invocations + count, batch.invocations + lanes, invocations[first]);
    if (isRoot) {
      for (size_t lane = 0; lane < abi::kMaxLanes; ++lane)
        batch.frames[lane] = batch.invocations[lane] + stackStart;
    } else {
      for (size_t part = 0; part < lanes; part += abi::kSubgroupSize)
        for (size_t lane = part; lane < part + abi::kSubgroupSize; ++lane)
          batch.frames[lane] = batch.invocations[lane] + memory_.at(batch.invocations[lane]).frame;
    }
    call(site, batch);
    std::memcpy(run.invocations + first, batch.invocations, sizeof batch.invocations);
    std::memcpy(run.outcomes + first, batch.outcomes, sizeof batch.outcomes);
  }
  obeyAll(site, run);
}

bool Worker::runTeams() {
  abi::Batch batch;
  for (bool hasRun = false;; hasRun = true) {
    uint32_t site = teams_.takeReady(batch);
    if (!site) return hasRun;
    call(sites_[site], batch);
    teams_.noteOutcomes(batch);
    Run run;
    for (uint32_t lane = 0; lane < abi::kSubgroupSize; ++lane) {
      run.invocations[run.count] = batch.invocations[lane];
      run.outcomes[run.count] = batch.outcomes[lane];
      run.count += batch.activeLanes >> lane & 1;
    }
    obeyAll(sites_[site], run);
  }
}

// One outcome at a time.
void Worker::obeyAll(const Site& site, Run& run) {
  for (size_t count = run.count; count > 0;) {
    uint32_t outcome = run.outcomes[0], differences = 0;
    for (size_t i = 0; i < count; ++i) differences |= run.outcomes[i] ^ outcome;
    if (!differences) return obey(site, outcome, {run.invocations, count});

    uint32_t alike[kRunLength];
    size_t others = 0;
    for (size_t i = 0; i < count; ++i) {
      uint32_t own = run.outcomes[i];
      alike[i - others] = run.invocations[others] = run.invocations[i];
      run.outcomes[others] = own;
      others += own != outcome;
    }
    obey(site, outcome, {alike, count - others});
    count = others;
  }
}

void Worker::obey(const Site& site, uint32_t outcome, std::span<const uint32_t> invocations) {
  uint32_t next = site.targets[abi::siteOf(outcome)];
  switch (abi::actionOf(outcome)) {
    case Action::Yield:
    case Action::Exchange:
      // While these lanes waited in a queue, the rest of their team would run ahead.
      if (sites_[next].grouping == Site::Grouping::OwnTeam) return runQueued(next, invocations);
      return queues_.push(invocations, next);
    case Action::Traverse:
      return startQueries(invocations, next);
    case Action::Barrier:
      population_.waitAtBarrier(invocations, next);
      break;
    case Action::Finish:
      population_.finish(invocations);
      break;
    default:
      return tracer_.obey(abi::actionOf(outcome), invocations, next);
  }
  for (Task task : population_.takeReleased()) queues_.push(task);
}

// --- Ray queries.

void Worker::startQueries(std::span<const uint32_t> invocations, uint32_t site) {
  const WorkerMemory memory = memory_;
  uint32_t done[kRunLength];
  size_t doneCount = 0;
  for (uint32_t invocation : invocations) {
    const auto* record = reinterpret_cast<const abi::QueryRecord*>(memory.at(invocation).operand);
    bool isDone = (record->state & abi::kStateControlMask) == abi::kControlDone;
    querySlots_.add(reinterpret_cast<const std::byte*>(record) - memory.base, !isDone);
    queryTasks_.add({invocation, site}, !isDone);
    done[doneCount] = invocation;
    doneCount += isDone;
  }
  // Most of these have just committed their first hit.
  if (doneCount) queues_.push({done, doneCount}, site + kHit);
}

void Worker::traverseQueries() {
  const WorkerMemory memory = memory_;
  std::span<const uint32_t> slots = querySlots_.takeAll();
  launch_.traverse(memory.base, slots.data(), slots.size());
  for (const uint32_t* slot = slots.data(); Task task : queryTasks_.takeAll())
    queues_.push({task.invocation, task.site + resultOf(memory.at<abi::QueryRecord>(*slot++).state)});
}

}  // namespace rl::cpu
