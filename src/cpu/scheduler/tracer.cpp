#include "cpu/scheduler/tracer.h"

#include "cpu/scheduler/shader_table.h"

namespace rl::cpu {
namespace {

using abi::Action;
using abi::Invocation;
using abi::QueryRecord;
using FaultKind = abi::Fault::Kind;

}  // namespace

Tracer::Tracer(const LaunchState& launch, WorkerMemory memory, Queues& queues)
    : launch_(launch), memory_(memory), sites_(launch.program.sites()), queues_(queues) {
  if (launch.program.computeShader()) return;
  slots_ = FixedList<uint32_t>(launch.plan.invocations);
  for (FixedList<uint32_t>& list : byResult_) list = FixedList<uint32_t>(launch.plan.invocations);
}

void Tracer::fail(uint32_t invocation, FaultKind kind, Stage stage, uint64_t record) {
  const uint32_t* id = memory_.at(invocation).id;
  if (!error_) error_ = explain({kind, stage, record, {id[0], id[1], id[2]}}, launch_.globals);
}

uint32_t Tracer::findRayGeneration(Invocation& prototype) {
  ShaderTable table(launch_.globals, Stage::RayGeneration, sites_);
  uint32_t entry = table.find(0, prototype);
  if (entry != ShaderTable::kInvalid) return entry;
  error_ = explain({FaultKind::BadRecord, Stage::RayGeneration}, launch_.globals);
  return 0;
}

// --- Frames.

// The plan leaves room for arguments past the stack's end, so only `enter` needs to check the limit.
inline void Tracer::pushFrame(uint32_t invocation, uint32_t returnSite, uint32_t frameSize) {
  Invocation& state = memory_.at(invocation);
  state.frame += frameSize;
  abi::FrameArguments& arguments = argumentsOf(invocation);
  arguments.returnSite = returnSite;
  arguments.callerDepth = state.depth;
  arguments.payload = state.operand;
}

void Tracer::popFrames(std::span<const uint32_t> invocations) {
  const std::span<const Site> sites = sites_;
  for (uint32_t invocation : invocations) {
    Invocation& state = memory_.at(invocation);
    const abi::FrameArguments& arguments = argumentsOf(invocation);
    uint32_t site = arguments.returnSite;
    state.frame -= sites[site].frameSize;
    state.depth = arguments.callerDepth;
    queues_.push({invocation, site});
  }
}

// Calls `otherwise` for the invocations whose record names no shader.
template <class RecordOf, class Otherwise>
[[gnu::always_inline]] inline void Tracer::enter(std::span<const uint32_t> invocations, Stage stage,
                                                 RecordOf recordOf, Otherwise otherwise) {
  if (invocations.empty()) return;
  const ShaderTable table(launch_.globals, stage, sites_);
  const uint32_t stackEnd = launch_.plan.stackEnd;
  for (uint32_t invocation : invocations) {
    Invocation& state = memory_.at(invocation);
    uint64_t record = recordOf(invocation);
    uint32_t entry = table.find(record, state);
    if (entry == ShaderTable::kInvalid) [[unlikely]]
      return fail(invocation, FaultKind::BadRecord, stage, record);
    if (state.frame + sites_[entry].frameSize > stackEnd) [[unlikely]]
      return fail(invocation, FaultKind::FullStack);
    if (sites_[entry].payloadSize > sites_[argumentsOf(invocation).returnSite].payloadSize) [[unlikely]]
      return fail(invocation, FaultKind::OverwrittenFrame);
    if (entry) [[likely]]
      queues_.push({invocation, entry});
    else
      otherwise(invocation);
  }
}

void Tracer::call(std::span<const uint32_t> invocations, uint32_t returnSite) {
  for (uint32_t invocation : invocations) pushFrame(invocation, returnSite, sites_[returnSite].frameSize);
  enter(
      invocations, Stage::Callable, [&](uint32_t invocation) { return memory_.at(invocation).callable; },
      [&](uint32_t invocation) { popFrames({&invocation, 1}); });
}

// --- Traces.

void Tracer::trace(std::span<const uint32_t> invocations, uint32_t returnSite) {
  const uint32_t frameSize = sites_[returnSite].frameSize, mostDepth = launch_.globals.maxRecursionDepth;
  for (uint32_t invocation : invocations) {
    pushFrame(invocation, returnSite, frameSize);
    if (++memory_.at(invocation).depth > mostDepth) [[unlikely]]
      return fail(invocation, FaultKind::TooDeep);
    continueTraversal(invocation);
  }
  if (uint32_t flags = launch_.globals.skipFlags)
    for (uint32_t invocation : invocations) traceOf(invocation).flags |= flags << abi::kPipelineFlagsShift;
}

inline void Tracer::sort(uint32_t invocation, size_t result, bool isKept) {
  bool skips = (result == kHit) & ((traceOf(invocation).flags & abi::kRaySkipClosestHit) != 0);
  byResult_[result + skips * (kSkipsClosestHit - kHit)].add(invocation, isKept);
}

void Tracer::traverse() {
  std::span<const uint32_t> slots = slots_.takeAll();
  launch_.traverse(memory_.base, slots.data(), slots.size());
  for (uint32_t slot : slots)
    sort(slot - abi::kTraceSlotOffset, resultOf(memory_.at<QueryRecord>(slot).state));
  offerCandidates();
  endTraces();
}

void Tracer::offerCandidates() {
  auto recordOf = [&](uint32_t invocation) {
    return hitRecordOf(traceOf(invocation), traceOf(invocation).potential);
  };
  enter(byResult_[kTriangleCandidate].takeAll(), Stage::AnyHit, recordOf,
        [&](uint32_t invocation) { acceptTriangle(invocation, false); });
  enter(byResult_[kProceduralCandidate].takeAll(), Stage::Intersection, recordOf,
        [&](uint32_t invocation) { continueTraversal(invocation); });
}

inline void Tracer::acceptTriangle(uint32_t invocation, bool endsSearch) {
  QueryRecord& trace = traceOf(invocation);
  abi::commitTriangle(trace);
  endsSearch |= (trace.flags & abi::kRayFirstHit) != 0;
  sort(invocation, kHit, endsSearch);
  continueTraversal(invocation, !endsSearch);
}

void Tracer::endTraces() {
  auto prepareClosestHit = [&](uint32_t invocation) {
    const QueryRecord& trace = traceOf(invocation);
    abi::describeCommittedHit(trace, argumentsOf(invocation));
    return hitRecordOf(trace, trace.committed);
  };
  auto returnAtOnce = [&](uint32_t invocation) { byResult_[kSkipsClosestHit].add(invocation); };
  enter(byResult_[kHit].takeAll(), Stage::ClosestHit, prepareClosestHit, returnAtOnce);
  enter(
      byResult_[kMissed].takeAll(), Stage::Miss,
      [&](uint32_t invocation) { return missRecordOf(traceOf(invocation)); }, returnAtOnce);
  popFrames(byResult_[kSkipsClosestHit].takeAll());
}

void Tracer::obey(Action action, std::span<const uint32_t> invocations, uint32_t returnSite) {
  switch (action) {
    case Action::Trace:
      return trace(invocations, returnSite);
    case Action::Call:
      return call(invocations, returnSite);
    case Action::Return:
      return popFrames(invocations);
    case Action::IgnoreCandidate:
      for (uint32_t invocation : invocations) continueTraversal(invocation);
      return;
    case Action::EndSearch:
      for (uint32_t invocation : invocations) sort(invocation, kHit);
      return endTraces();
    default:
      for (uint32_t invocation : invocations)
        acceptTriangle(invocation, action == Action::AcceptAndEndSearch);
      return endTraces();
  }
}

}  // namespace rl::cpu
