#include "cpu/scheduler/worker.h"

#include <bit>

namespace rl::cpu {
namespace {

using abi::Action;

// Requests are obeyed after this many invocations, while what they wrote is still in the first-level cache.
constexpr size_t kRequestsAtOnce = 32;

}  // namespace

Worker::Worker(LaunchState& launch, std::byte* memory)
    : launch_(launch),
      memory_{memory},
      sites_(launch.program.sites()),
      population_(launch, memory_),
      queues_(launch, memory_),
      teams_(memory_, sites_),
      queries_(launch.plan.invocations),
      traces_(launch.plan.invocations),
      done_(kRequestsAtOnce),
      tracer_(launch, memory_, queues_, traces_) {
  for (FixedList<Task>& requests : requests_) requests = FixedList<Task>(kRequestsAtOnce);
}

Status Worker::run() {
  if (!launch_.program.computeShader()) entry_ = tracer_.findRayGeneration(population_.prototype());
  auto runQueued = std::bind_front(&Worker::runQueued, this);
  while (entry_ && !tracer_.error()) {
    if (queues_.runFull(runQueued) || runTeams() || spawn()) continue;
    // Half-empty batches are the lesser waste once most invocations wait in them.
    size_t rays = queries_.slots.size() + traces_.slots.size();
    if (2 * rays < population_.inFlight() && queues_.runLongest(runQueued)) continue;
    if (rays == 0) break;
    traverse();
  }
  if (const std::optional<Error>& error = tracer_.error()) return *error;
  return {};
}

bool Worker::spawn() {
  bool formsTeams = sites_[entry_].keepsSubgroups;
  for (bool hasSpawned = false;; hasSpawned = true) {
    std::span<const uint32_t> spawned = population_.spawn(formsTeams ? abi::kSubgroupSize : UINT32_MAX);
    if (spawned.empty()) return hasSpawned;
    if (formsTeams)
      teams_.form(entry_, spawned);
    else
      for (uint32_t invocation : spawned) queues_.push({invocation, entry_});
  }
}

// --- Running shaders.

void Worker::runQueued(uint32_t siteIndex, std::span<const uint32_t> invocations) {
  const Site& site = sites_[siteIndex];
  const bool isRoot = site.stage == Stage::Compute || site.stage == Stage::RayGeneration;
  const uint32_t stackStart = launch_.plan.stackStart;
  for (size_t first = 0; first < invocations.size(); first += site.lanes) {
    size_t count = std::min<size_t>(site.lanes, invocations.size() - first);
    if (site.keepsSubgroups) {
      teams_.form(siteIndex, invocations.subspan(first, count));
      continue;
    }
    abi::Batch batch;
    batch.activeLanes = (1 << count) - 1;
    std::memcpy(batch.invocations, &invocations[first], sizeof batch.invocations);
    std::fill(batch.invocations + count, batch.invocations + site.lanes, invocations[first]);
    if (isRoot)
      for (size_t lane = 0; lane < abi::kMaxLanes; ++lane)
        batch.frames[lane] = batch.invocations[lane] + stackStart;
    else
      for (size_t lane = 0; lane < site.lanes; ++lane)
        batch.frames[lane] = batch.invocations[lane] + memory_.at(batch.invocations[lane]).frame;
    runBatch(site, batch);
    if ((first + site.lanes) % kRequestsAtOnce == 0) obeyAll();
  }
  obeyAll();
}

bool Worker::runTeams() {
  abi::Batch batch;
  for (bool hasRun = false;; hasRun = true) {
    uint32_t site = teams_.takeReady(batch);
    if (!site) return hasRun;
    runBatch(sites_[site], batch);
    teams_.noteOutcomes(batch);
    obeyAll();
  }
}

inline void Worker::runBatch(const Site& site, abi::Batch& batch) {
  site.function(&launch_.globals, population_.onlyWorkgroup(), memory_.base, &batch);
  uint32_t requested = requested_, entry = site.entry;
  for (uint32_t lanes = batch.activeLanes; lanes; lanes &= lanes - 1) {
    int lane = std::countr_zero(lanes);
    auto action = size_t(abi::actionOf(batch.outcomes[lane]));
    requests_[action].add({batch.invocations[lane], entry + abi::siteOf(batch.outcomes[lane])});
    requested |= 1 << action;
  }
  requested_ = requested;
}

void Worker::obeyAll() {
  for (; requested_; requested_ &= requested_ - 1) {
    int action = std::countr_zero(requested_);
    obey(Action(action), requests_[action].takeAll());
  }
  for (Task task : population_.takeReleased()) resume(task);
}

void Worker::obey(Action action, std::span<const Task> tasks) {
  switch (action) {
    case Action::Yield:
    case Action::Exchange:
      for (Task task : tasks) resume(task);
      return;
    case Action::Traverse:
      return startQueries(tasks);
    case Action::Barrier:
      return population_.waitAtBarrier(tasks);
    case Action::Finish:
      return population_.finish(tasks);
    default:
      return tracer_.obey(action, tasks);
  }
}

// --- Rays.

void Worker::startQueries(std::span<const Task> tasks) {
  const WorkerMemory memory = memory_;
  for (Task task : tasks) {
    uint32_t slot = memory.at(task.invocation).operand - uint64_t(memory.base);
    bool isDone = (memory.at<abi::QueryRecord>(slot).state & abi::kStateControlMask) == abi::kControlDone;
    queries_.add(slot, task, !isDone);
    done_.add(slot, task, isDone);
  }
  resumeQueries(done_);
}

void Worker::resumeQueries(RayList& rays) {
  const uint32_t* slot = rays.slots.takeAll().data();
  for (Task task : rays.tasks.takeAll()) resume(task, resultOf(memory_.at<abi::QueryRecord>(*slot++)));
}

void Worker::traverse() {
  if (!queries_.slots.empty()) {
    launch_.traverse(memory_.base, queries_.slots.data(), queries_.slots.size());
    resumeQueries(queries_);
  }
  if (std::span<const uint32_t> slots = traces_.slots.takeAll(); !slots.empty()) {
    launch_.traverse(memory_.base, slots.data(), slots.size());
    tracer_.afterTraversal(traces_.tasks.takeAll());
  }
}

}  // namespace rl::cpu
