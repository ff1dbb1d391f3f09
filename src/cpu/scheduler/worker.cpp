#include "cpu/scheduler/worker.h"

#include <bit>

namespace rl::cpu {

using abi::Action;

Worker::Worker(LaunchState& launch, ShaderGlobals& globals, std::byte* memory)
    : launch_(launch),
      globals_(globals),
      memory_{memory},
      sites_(launch.program.sites()),
      population_(launch, memory_),
      queues_(launch, memory_),
      teams_(memory_, sites_),
      queries_(launch, memory_),
      tracer_(launch, memory_, queues_, globals.watcher()) {}

Status Worker::run() {
  if (!launch_.program.computeShader()) entry_ = tracer_.findRayGeneration(population_.prototype());
  population_.reopen();
  auto runQueued = std::bind_front(&Worker::runQueued, this);
  while (entry_ && !tracer_.error()) {
    if (queues_.runFull(runQueued) || runTeams() || spawn()) continue;
    // Half-empty batches are the lesser waste once most invocations wait in them.
    size_t rays = queries_.waiting().size() + tracer_.rayCount();
    if (2 * rays < population_.inFlight() && queues_.runLongest(runQueued)) continue;
    if (rays == 0) break;
    if (!queries_.waiting().empty()) traverseQueries();
    if (tracer_.rayCount()) tracer_.traverse();
  }
  if (meter_) meter_->finish();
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

// Takes the first of the invocations, whose list can be read past its end.
inline void Worker::fill(abi::Batch& batch, const Site& site, std::span<const uint32_t> invocations) const {
  const size_t lanes = site.lanes, count = std::min(lanes, invocations.size());
  batch.activeLanes = (1 << count) - 1;
  std::memcpy(batch.invocations, invocations.data(), sizeof batch.invocations);
  if (count < lanes) [[unlikely]]
    std::fill(batch.invocations + count, batch.invocations + lanes, invocations[0]);
  if (!isOfRayPipeline(site.stage) || site.stage == Stage::RayGeneration) {
    const uint32_t stackStart = launch_.plan.stackStart;
    for (size_t lane = 0; lane < abi::kMaxLanes; ++lane)
      batch.frames[lane] = batch.invocations[lane] + stackStart;
    return;
  }
  for (size_t part = 0; part < lanes; part += abi::kSubgroupSize)
    for (size_t lane = 0; lane < abi::kSubgroupSize; ++lane) {
      uint32_t invocation = batch.invocations[part + lane];
      batch.frames[part + lane] = invocation + memory_.at(invocation).frame;
    }
}

inline void Worker::call(const Site& site, std::span<abi::Batch> batches) {
  auto callAll = [&] {
    const abi::DispatchGlobals* globals = globals_.of(site);
    for (abi::Batch& batch : batches) site.function(globals, &launch_.block, memory_.base, &batch);
  };
  if (!globals_.watcher()) [[likely]]
    return callAll();
  const auto start = meter_ ? Meter::Clock::now() : Meter::Clock::time_point();
  globals_.watcher()->watch(std::cref(callAll));
  if (meter_) meter_->note(site, batches, start);
}

// All batches are filled first, so that no shader starts by waiting for its own.
void Worker::runBatches(const Site& site, std::span<const uint32_t> invocations) {
  abi::Batch batches[kRunLength / abi::kSubgroupSize];
  size_t count = 0;
  for (size_t first = 0; first < invocations.size(); first += site.lanes)
    fill(batches[count++], site, invocations.subspan(first));
  call(site, {batches, count});
  Run run;
  run.invocations = invocations.data();
  run.members = (uint64_t{1} << invocations.size()) - 1;
  for (size_t i = 0; i < count; ++i)
    std::memcpy(run.outcomes + i * site.lanes, batches[i].outcomes, sizeof batches[i].outcomes);
  obeyAll(site, run);
}

bool Worker::runTeams() {
  abi::Batch batch;
  for (bool hasRun = false;; hasRun = true) {
    uint32_t site = teams_.takeReady(batch);
    if (!site) return hasRun;
    call(sites_[site], {&batch, 1});
    teams_.noteOutcomes(batch);
    Run run{batch.invocations, batch.activeLanes};
    std::copy_n(batch.outcomes, abi::kSubgroupSize, run.outcomes);
    obeyAll(sites_[site], run);
  }
}

// One outcome at a time.
void Worker::obeyAll(const Site& site, const Run& run) {
  using Outcomes = uint32_t __attribute__((ext_vector_type(kRunLength)));
  using Matches = bool __attribute__((ext_vector_type(kRunLength)));
  Outcomes outcomes;
  std::memcpy(&outcomes, run.outcomes, sizeof outcomes);
  for (uint32_t left = run.members; left;) {
    uint32_t outcome = run.outcomes[std::countr_zero(left)];
    uint32_t matches = left & std::bit_cast<uint32_t>(__builtin_convertvector(outcomes == outcome, Matches));
    left ^= matches;
    if ((matches & (matches + 1)) == 0) {
      obey(site, outcome, {run.invocations, size_t(std::countr_one(matches))});
      continue;
    }
    uint32_t alike[kRunLength], *end = alike;
    for (; matches; matches &= matches - 1) *end++ = run.invocations[std::countr_zero(matches)];
    obey(site, outcome, {alike, end});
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
  queries_.waiting().add(invocations, [site, memory = memory_](uint32_t invocation) {
    auto* record = reinterpret_cast<abi::QueryRecord*>(memory.at(invocation).operand);
    record->resumeSite = site;
    record->waiter = invocation;
    return uint32_t(reinterpret_cast<std::byte*>(record) - memory.base);
  });
}

void Worker::traverseQueries() {
  queries_.run();
  queries_.with(kHit).add(queries_.with(kHitWithoutShader).takeAll());
  for (uint32_t result = 0; result < kQueryResults; ++result)
    queues_.pushRuns(queries_.with(TraversalResult(result)).takeAll(),
                     [result, memory = memory_](uint32_t slot) {
                       const auto& record = memory.at<abi::QueryRecord>(slot);
                       return Task{record.waiter, record.resumeSite + result};
                     });
}

}  // namespace rl::cpu
