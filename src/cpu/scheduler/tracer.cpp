#include "cpu/scheduler/tracer.h"

#include "cpu/scheduler/shader_table.h"

namespace rl::cpu {
namespace {

using abi::Action;
using abi::Invocation;
using abi::QueryRecord;
using FaultKind = abi::Fault::Kind;

// Lists hold invocations, or their trace slots, which lie this far into them.
constexpr uint32_t kInvocations = 0, kSlots = abi::kTraceSlotOffset;

QueryRecord& traceOf(Invocation& invocation) { return *reinterpret_cast<QueryRecord*>(&invocation + 1); }
static_assert(kSlots == sizeof(Invocation));

abi::FrameArguments& argumentsOf(Invocation& invocation) {
  return *reinterpret_cast<abi::FrameArguments*>(reinterpret_cast<std::byte*>(&invocation) +
                                                 invocation.frame);
}

// The plan leaves room for arguments past the stack's end, so only `enter` needs to check the limit.
void pushFrame(Invocation& invocation, uint32_t returnSite, uint32_t callerFrame, uint32_t frameSize) {
  // Read first: a load may have to wait until the address of each earlier store is known.
  const uint32_t depth = invocation.depth;
  const uint64_t payload = invocation.operand;
  invocation.frame = callerFrame + frameSize;
  abi::FrameArguments& arguments = argumentsOf(invocation);
  arguments.returnSite = returnSite;
  arguments.callerDepth = depth;
  arguments.payload = payload;
}

// Returns the site at which the caller goes on.
uint32_t popFrame(Invocation& invocation, const Site* sites) {
  const abi::FrameArguments& arguments = argumentsOf(invocation);
  invocation.frame -= sites[arguments.returnSite].frameSize;
  invocation.depth = arguments.callerDepth;
  return arguments.returnSite;
}

}  // namespace

Tracer::Tracer(const LaunchState& launch, WorkerMemory memory, Queues& queues, debug::Watcher* watcher)
    : launch_(launch),
      memory_(memory),
      sites_(launch.program.sites()),
      queues_(queues),
      watcher_(watcher),
      traces_(launch, memory) {}

bool Tracer::fail(uint32_t invocation, FaultKind kind, Stage stage, uint64_t record) {
  const uint32_t* id = memory_.at(invocation).id;
  const abi::Fault fault{kind, stage, record, {id[0], id[1], id[2]}};
  if (watcher_ && watcher_->tolerates(fault, &memory_.at(invocation))) return false;
  if (!error_) error_ = explain(fault, launch_.globals);
  return true;
}

uint32_t Tracer::findRayGeneration(Invocation& prototype) {
  ShaderTable table(launch_.globals, Stage::RayGeneration, launch_.program);
  uint32_t entry = table.find(0, prototype);
  if (entry && entry != ShaderTable::kInvalid) return entry;
  // A record of zeros launches nothing, which only checking mode minds.
  const abi::Fault fault{FaultKind::BadRecord, Stage::RayGeneration};
  const bool isTolerated = watcher_ && watcher_->tolerates(fault, nullptr);
  if (entry && !isTolerated) error_ = explain(fault, launch_.globals);
  return 0;
}

// --- Frames.
//
// Loops work on copies of members, which a compiler would read again after each store to an invocation.

template <uint32_t Offset>
void Tracer::popFrames(std::span<const uint32_t> items) {
  const Queues::Pusher push(queues_);
  const WorkerMemory memory = memory_;
  const Site* sites = sites_.data();
  for (uint32_t item : items) push({item - Offset, popFrame(memory.at(item - Offset), sites)});
}

// Calls `otherwise` for the items whose record names no shader. Neighbours often enter one record from one
// place, and then only the first is looked up.
template <Stage Entered, uint32_t Offset, class RecordOf, class Otherwise>
void Tracer::enter(std::span<const uint32_t> items, RecordOf recordOf, Otherwise otherwise) {
  constexpr size_t kLeastRun = 8, kAfterShortRun = 32;
  while (!items.empty() && !error_) {
    Invocation& leader = memory_.at(items[0] - Offset);
    const Entrance entrance{recordOf(leader), leader.frame, argumentsOf(leader).returnSite};
    size_t done = 1;
    if (const uint32_t site = enterEach<Entered, Offset>(items.first(1), recordOf, otherwise))
      done += follow<Offset>(items.subspan(1), recordOf, entrance, leader, site);
    items = items.subspan(done);
    if (done >= kLeastRun || error_) continue;
    done = std::min(items.size(), kAfterShortRun);
    enterEach<Entered, Offset>(items.first(done), recordOf, otherwise);
    items = items.subspan(done);
  }
}

// Sends items where `leader` went, for as long as they have its entrance. Returns how many did.
template <uint32_t Offset, class RecordOf>
[[gnu::noinline]] size_t Tracer::follow(std::span<const uint32_t> items, RecordOf recordOf, Entrance entrance,
                                        const Invocation& leader, uint32_t site) {
  const WorkerMemory memory = memory_;
  const uint64_t recordData = leader.recordData;
  const uint32_t recordDataSize = leader.recordDataSize, frame = leader.frame;
  const bool isInlined = !sites_[site].isEntry;
  size_t count = 0;
  for (; count < items.size(); ++count) {
    Invocation& invocation = memory.at(items[count] - Offset);
    const auto& arguments = memory.at<abi::FrameArguments>(items[count] - Offset + entrance.frame);
    if (invocation.frame != entrance.frame || arguments.returnSite != entrance.returnSite ||
        recordOf(invocation) != entrance.record)
      break;
    invocation.recordData = recordData;
    invocation.recordDataSize = recordDataSize;
    invocation.frame = frame;
    if (isInlined) invocation.depth = arguments.callerDepth;
  }
  queues_.pushRuns(items.first(count), [site](uint32_t item) { return Task{item - Offset, site}; });
  return count;
}

// Returns the site to which the last item went, or 0.
template <Stage Entered, uint32_t Offset, class RecordOf, class Otherwise>
[[gnu::noinline]] uint32_t Tracer::enterEach(std::span<const uint32_t> items, RecordOf recordOf,
                                             Otherwise otherwise) {
  const ShaderTable table(launch_.globals, Entered, launch_.program);
  const Queues::Pusher push(queues_);
  const WorkerMemory memory = memory_;
  const Site* sites = sites_.data();
  const uint32_t stackEnd = launch_.plan.stackEnd;
  uint32_t entry = 0;
  for (uint32_t item : items) {
    Invocation& invocation = memory.at(item - Offset);
    const uint32_t frame = invocation.frame, returnSite = argumentsOf(invocation).returnSite;
    uint64_t record = recordOf(invocation);
    entry = table.find(record, invocation);
    if (entry == ShaderTable::kInvalid) [[unlikely]] {
      if (fail(item - Offset, FaultKind::BadRecord, Entered, record)) return 0;
      entry = 0;
    } else if (frame + sites[entry].frameSize > stackEnd) [[unlikely]] {
      if (fail(item - Offset, FaultKind::FullStack)) return 0;
      entry = 0;
    } else if (sites[entry].payloadSize > sites[returnSite].payloadSize) [[unlikely]] {
      if (fail(item - Offset, FaultKind::OverwrittenFrame)) return 0;
      entry = 0;
    }
    if (const uint32_t* shortcuts = sites[returnSite].shortcuts;
        !judgesCandidates(Entered) && shortcuts && shortcuts[entry]) {
      popFrame(invocation, sites);
      entry = shortcuts[entry];
    }
    if (entry) [[likely]]
      push({item - Offset, entry});
    else
      otherwise(item);
  }
  return entry;
}

void Tracer::call(std::span<const uint32_t> invocations, uint32_t returnSite) {
  const WorkerMemory memory = memory_;
  const uint32_t frameSize = sites_[returnSite].frameSize;
  for (uint32_t offset : invocations)
    pushFrame(memory.at(offset), returnSite, memory.at(offset).frame, frameSize);
  enter<Stage::Callable, kInvocations>(
      invocations, [](Invocation& invocation) { return invocation.callable; },
      [this](uint32_t invocation) { popFrames<kInvocations>({&invocation, 1}); });
}

// --- Traces.

void Tracer::trace(std::span<const uint32_t> invocations, uint32_t returnSite) {
  const WorkerMemory memory = memory_;
  const uint32_t frameSize = sites_[returnSite].frameSize, mostDepth = launch_.globals.maxRecursionDepth;
  auto start = [&](auto frameOf) {
    traces_.waiting().add(invocations, [=, this](uint32_t offset) {
      Invocation& invocation = memory.at(offset);
      const uint32_t depth = invocation.depth + 1;
      pushFrame(invocation, returnSite, frameOf(invocation), frameSize);
      invocation.depth = depth;
      if (depth > mostDepth) [[unlikely]]
        fail(offset, FaultKind::TooDeep);
      return offset + kSlots;
    });
  };
  if (sites_[returnSite].stage == Stage::RayGeneration)
    start([first = launch_.plan.stackStart](const Invocation&) { return first; });
  else
    start([](const Invocation& invocation) { return invocation.frame; });
  if (uint32_t flags = launch_.globals.skipFlags)
    for (uint32_t offset : invocations) traceOf(memory.at(offset)).flags |= flags << abi::kPipelineFlagsShift;
}

void Tracer::traverse() {
  traces_.run();
  offerCandidates();
  endTraces();
}

void Tracer::offerCandidates() {
  auto recordOf = [](Invocation& invocation) {
    return hitRecordOf(traceOf(invocation), traceOf(invocation).potential);
  };
  enter<Stage::AnyHit, kSlots>(traces_.with(kTriangleCandidate).takeAll(), recordOf,
                               [this](uint32_t slot) { acceptTriangle(slot, false); });
  enter<Stage::Intersection, kSlots>(traces_.with(kProceduralCandidate).takeAll(), recordOf,
                                     [this](uint32_t slot) { traces_.waiting().add(slot); });
}

inline void Tracer::endSearch(uint32_t slot, bool isKept) {
  bool skips = memory_.at<QueryRecord>(slot).flags & abi::kRaySkipClosestHit;
  traces_.with(skips ? kHitWithoutShader : kHit).add(slot, isKept);
}

inline void Tracer::acceptTriangle(uint32_t slot, bool endsSearch) {
  auto& trace = memory_.at<QueryRecord>(slot);
  abi::commitTriangle(trace);
  endsSearch |= (trace.flags & abi::kRayFirstHit) != 0;
  endSearch(slot, endsSearch);
  traces_.waiting().add(slot, !endsSearch);
}

void Tracer::endTraces() {
  auto prepareClosestHit = [](Invocation& invocation) {
    const QueryRecord& trace = traceOf(invocation);
    abi::describeCommittedHit(trace, argumentsOf(invocation));
    return hitRecordOf(trace, trace.committed);
  };
  auto returnAtOnce = [this](uint32_t slot) { traces_.with(kHitWithoutShader).add(slot); };
  enter<Stage::ClosestHit, kSlots>(traces_.with(kHit).takeAll(), prepareClosestHit, returnAtOnce);
  enter<Stage::Miss, kSlots>(
      traces_.with(kMissed).takeAll(),
      [](Invocation& invocation) { return missRecordOf(traceOf(invocation)); }, returnAtOnce);
  popFrames<kSlots>(traces_.with(kHitWithoutShader).takeAll());
}

void Tracer::obey(Action action, std::span<const uint32_t> invocations, uint32_t returnSite) {
  switch (action) {
    case Action::Trace:
      return trace(invocations, returnSite);
    case Action::Call:
      return call(invocations, returnSite);
    case Action::Return:
      return popFrames<kInvocations>(invocations);
    case Action::IgnoreCandidate:
      return traces_.waiting().add(invocations, [](uint32_t invocation) { return invocation + kSlots; });
    case Action::EndSearch:
      for (uint32_t invocation : invocations) endSearch(invocation + kSlots);
      return endTraces();
    default:
      for (uint32_t invocation : invocations)
        acceptTriangle(invocation + kSlots, action == Action::AcceptAndEndSearch);
      return endTraces();
  }
}

}  // namespace rl::cpu
