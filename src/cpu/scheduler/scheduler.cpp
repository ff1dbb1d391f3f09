#include "cpu/scheduler/scheduler.h"

#include "cpu/scheduler/lockstep.h"
#include "cpu/scheduler/worker.h"

namespace rl::cpu {
namespace {

constexpr uint32_t kCacheLine = 64;
// Enough rays for the stream to hide its cache misses, and few enough to stay in the second-level cache.
constexpr uint32_t kRaysInFlight = 256;
constexpr uint32_t kMostInFlight = 1024;
// Invocations are found by signed 32-bit offsets.
constexpr uint64_t kMostMemory = (2ull << 30) - 1;
// Larger memory is mostly deep stacks, which must cost nothing until they are used.
constexpr uint64_t kLeastHugeMemory = 256 << 10, kMostHugeMemory = 4 << 20;

// Each worker's memory follows a discard page of its own.
constexpr size_t kDiscardRoom = 2 * abi::kSparePageSize;
static_assert(kDiscardRoom >= abi::kScratchBeforeMemory);

// A stride of an odd number of cache lines spreads objects over the cache's sets.
uint32_t oddLines(uint32_t size) { return alignUp(size, kCacheLine) | kCacheLine; }

Extent groupSizeOf(const Program& program, const Launch& launch) {
  if (const ShaderLayout* shader = program.computeShader()) return shader->workgroupSize;
  return launch.size[1] == 1 ? Extent{64, 1, 1} : Extent{8, 8, 1};
}

// A debugger's user steps through one invocation, and another must not come between.
bool runsOneByOne(const Program& program) {
  auto needsOthers = [](const Site& site) { return site.grouping != Site::Grouping::Batch; };
  return program.sites().size() > 1 && program.shaderAt(1).runsOnFiber &&
         !program.shaderAt(1).stopsFor(abi::Action::Barrier) &&
         std::ranges::none_of(program.sites(), needsOthers);
}

uint32_t invocationsInFlight(const Program& program) {
  if (runsOneByOne(program)) return 1;
  const ShaderLayout* shader = program.computeShader();
  // Each open batch holds invocations back from the stream.
  uint32_t forRays = std::min<size_t>(kRaysInFlight + 2 * program.sites().size(), kMostInFlight);
  if (!shader) return forRays;
  uint32_t count = shader->stopsFor(abi::Action::Traverse) ? forRays : 4 * abi::kMaxLanes;
  if (!shader->stopsFor(abi::Action::Barrier)) return count;
  return std::max<uint32_t>(count, volumeOf(shader->workgroupSize) + abi::kSubgroupSize);
}

bool runsInLockstep(const Program& program) {
  return program.computeShader() && program.computeShader()->runsInLockstep;
}

uint64_t memorySizeOf(const LaunchState& state) {
  return kDiscardRoom + (runsInLockstep(state.program) ? Lockstep::memorySize(*state.program.computeShader())
                                                       : state.plan.memorySize());
}

Status work(LaunchState& state, std::byte* memory) {
  ShaderGlobals globals(state, memory);
  if (!runsInLockstep(state.program)) return Worker(state, globals, memory + kDiscardRoom).run();
  Lockstep(state, globals, memory + kDiscardRoom).run();
  return {};
}

}  // namespace

WorkerPlan planWorkers(const Program& program, uint32_t stackSize) {
  const ShaderLayout* shader = program.computeShader();
  WorkerPlan plan{.stackStart = abi::kTraceSlotOffset + (shader ? 0 : abi::kSlotSize)};
  plan.stackEnd = plan.stackStart + stackSize;
  plan.stride = oddLines(plan.stackEnd + sizeof(abi::FrameArguments));
  plan.invocations = std::min<uint64_t>(invocationsInFlight(program), kMostMemory / plan.stride);
  plan.queues = program.sites().size();
  plan.queueStride = oddLines(plan.invocations * sizeof(uint32_t));
  if (shader && shader->sharesWithinWorkgroup()) {
    plan.workgroups =
        std::clamp<uint32_t>(2 * plan.invocations / volumeOf(shader->workgroupSize), 1, plan.invocations);
    plan.workgroupStride = alignUp(shader->workgroupMemory, kCacheLine);
  }
  return plan;
}

// Invocations lie pages apart, and would each take an entry of the TLB.
Result<Pages> mapWorkerMemory(size_t size) {
  bool isHuge = kLeastHugeMemory < size && size < kMostHugeMemory;
  return Pages::map(isHuge ? alignUp(size, kHugePageSize) : size, isHuge);
}

Result<Pages> Scheduler::borrowMemory(size_t size) {
  if (std::optional<Pages> spare = spareMemory_.take(); spare && spare->size() >= size)
    return std::move(*spare);
  return mapWorkerMemory(size);
}

// Only this thread must get memory. A helper that gets none leaves the work to the others.
Result<LaunchHistory::Duration> Scheduler::shareWork(LaunchState& state, size_t mostThreads) {
  const uint64_t size = memorySizeOf(state);
  const std::thread::id caller = std::this_thread::get_id();
  Pages callersMemory = RL_TRY(untilAllocated([&] { return borrowMemory(size); }));
  std::mutex mutex;
  Status result;
  LaunchHistory::Duration spent{};
  workers_.share(mostThreads, [&] {
    const auto start = Supply::Clock::now();
    Result<Pages> memory =
        std::this_thread::get_id() == caller ? Result<Pages>(std::move(callersMemory)) : borrowMemory(size);
    if (!memory) return;
    Status status = work(state, memory->data());
    spareMemory_.put(std::move(*memory));
    const auto end = Supply::Clock::now();
    if (!status) state.supply.cancel();
    std::scoped_lock lock(mutex);
    spent += end - start;
    if (result) result = std::move(status);
  });
  RL_TRY(result);
  return spent;
}

Status Scheduler::launch(const Program& program, const Launch& launch) {
  auto [firstGroup, groups] = partOf(launch);
  if (volumeOf(groups) == 0) return {};
  Extent groupSize = groupSizeOf(program, launch), origin{}, end{UINT32_MAX, UINT32_MAX, UINT32_MAX};
  if (!program.computeShader()) {
    origin = std::exchange(firstGroup, {});
    for (size_t axis = 0; axis < groups.size(); ++axis) {
      end[axis] = origin[axis] + groups[axis];
      groups[axis] = divideUp(groups[axis], groupSize[axis]);
    }
  }
  uint32_t stackSize = RL_TRY(program.frames().stackSizeOf(launch));
  LaunchState state{program,
                    globalsOf(launch, stackSize),
                    launch.rootWords,
                    traverse_,
                    planWorkers(program, stackSize),
                    Supply(groups, groupSize, firstGroup, workers_.threads()),
                    end,
                    origin};

  LaunchHistory::Duration alone{}, shared{};
  const bool canShare = workers_.threads() > 1 && state.supply.claims() > 1;
  if (canShare && program.history().expectsBrief(volumeOf(groups))) {
    state.supply.closeAt(Supply::Clock::now() + kBrief);
    alone = RL_TRY(shareWork(state, 1));
    state.supply.closeAt(std::nullopt);
  }
  if (!state.supply.isEmpty()) shared = RL_TRY(shareWork(state, state.supply.claims()));
  if (canShare) program.history().note(volumeOf(groups), alone, shared);
  if (debug::Profile* profile = profileOf(program.debugging()); profile && runsInLockstep(program))
    noteLockstep(*profile, *program.computeShader(), volumeOf(groups), volumeOf(groupSize), alone + shared);
  return {};
}

}  // namespace rl::cpu
