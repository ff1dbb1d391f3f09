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
void pushFrame(Invocation& invocation, uint32_t returnSite, uint32_t frameSize) {
  invocation.frame += frameSize;
  abi::FrameArguments& arguments = argumentsOf(invocation);
  arguments.returnSite = returnSite;
  arguments.callerDepth = invocation.depth;
  arguments.payload = invocation.operand;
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
  ShaderTable table(launch_.globals, Stage::RayGeneration, sites_);
  uint32_t entry = table.find(0, prototype);
  if (entry != ShaderTable::kInvalid) return entry;
  const abi::Fault fault{FaultKind::BadRecord, Stage::RayGeneration};
  if (!watcher_ || !watcher_->tolerates(fault, nullptr)) error_ = explain(fault, launch_.globals);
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

// Calls `otherwise` for the items whose record names no shader.
template <Stage Entered, uint32_t Offset, class RecordOf, class Otherwise>
[[gnu::noinline]] void Tracer::enter(std::span<const uint32_t> items, RecordOf recordOf,
                                     Otherwise otherwise) {
  if (items.empty()) return;
  const ShaderTable table(launch_.globals, Entered, sites_);
  const Queues::Pusher push(queues_);
  const WorkerMemory memory = memory_;
  const Site* sites = sites_.data();
  const uint32_t stackEnd = launch_.plan.stackEnd;
  for (uint32_t item : items) {
    Invocation& invocation = memory.at(item - Offset);
    const uint32_t frame = invocation.frame, returnSite = argumentsOf(invocation).returnSite;
    uint64_t record = recordOf(invocation);
    uint32_t entry = table.find(record, invocation);
    if (entry == ShaderTable::kInvalid) [[unlikely]] {
      if (fail(item - Offset, FaultKind::BadRecord, Entered, record)) return;
      entry = 0;
    } else if (frame + sites[entry].frameSize > stackEnd) [[unlikely]] {
      if (fail(item - Offset, FaultKind::FullStack)) return;
      entry = 0;
    } else if (sites[entry].payloadSize > sites[returnSite].payloadSize) [[unlikely]] {
      if (fail(item - Offset, FaultKind::OverwrittenFrame)) return;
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
}

void Tracer::call(std::span<const uint32_t> invocations, uint32_t returnSite) {
  for (uint32_t invocation : invocations)
    pushFrame(memory_.at(invocation), returnSite, sites_[returnSite].frameSize);
  enter<Stage::Callable, kInvocations>(
      invocations, [](Invocation& invocation) { return invocation.callable; },
      [this](uint32_t invocation) { popFrames<kInvocations>({&invocation, 1}); });
}

// --- Traces.

void Tracer::trace(std::span<const uint32_t> invocations, uint32_t returnSite) {
  const WorkerMemory memory = memory_;
  const uint32_t frameSize = sites_[returnSite].frameSize, mostDepth = launch_.globals.maxRecursionDepth;
  traces_.waiting().add(invocations, [&, returnSite](uint32_t offset) {
    Invocation& invocation = memory.at(offset);
    pushFrame(invocation, returnSite, frameSize);
    if (++invocation.depth > mostDepth) [[unlikely]]
      fail(offset, FaultKind::TooDeep);
    return offset + kSlots;
  });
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
