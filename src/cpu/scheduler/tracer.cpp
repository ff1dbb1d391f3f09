#include "cpu/scheduler/tracer.h"

#include <bit>

#include "cpu/scheduler/shader_table.h"

namespace rl::cpu {
namespace {

using abi::Action;
using abi::Invocation;
using abi::QueryRecord;

uint32_t lowBits(uint32_t word, uint32_t count) { return word & ((1 << count) - 1); }

uint64_t hitRecordOf(const QueryRecord& trace, const abi::Hit& hit) {
  uint64_t stride = lowBits(trace.tableIndices >> abi::kTableOffsetBits, abi::kTableStrideBits);
  return reinterpret_cast<const abi::InstanceInfo*>(hit.instance)->tableOffset + hit.geometry * stride +
         lowBits(trace.tableIndices, abi::kTableOffsetBits);
}

uint32_t missRecordOf(const QueryRecord& trace) {
  return trace.tableIndices >> (abi::kTableOffsetBits + abi::kTableStrideBits);
}

uint32_t statusOf(const QueryRecord& trace) {
  return (trace.state & abi::kStateStatusMask) >> abi::kStateStatusShift;
}

}  // namespace

Tracer::Tracer(const LaunchState& launch, WorkerMemory memory, Queues& queues)
    : launch_(launch), memory_(memory), sites_(launch.program.sites()), queues_(queues) {
  if (launch.program.computeShader()) return;
  slots_ = FixedList<uint32_t>(launch.plan.invocations);
  for (FixedList<uint32_t>& list : byResult_) list = FixedList<uint32_t>(launch.plan.invocations);
}

void Tracer::fail(uint32_t invocation, const std::string& why) {
  const uint32_t* id = memory_.at(invocation).id;
  if (!error_)
    error_ = makeError(ErrorKind::DeviceLost, why, " (launch ID ", id[0], ", ", id[1], ", ", id[2], ")");
}

uint32_t Tracer::findRayGeneration(Invocation& prototype) {
  ShaderTable table(launch_.globals, Stage::RayGeneration, sites_);
  uint32_t entry = table.find(0, prototype);
  if (entry != ShaderTable::kInvalid) return entry;
  error_ = makeError(ErrorKind::DeviceLost, table.explain(0));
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
  const uint32_t stackStart = launch_.plan.stackStart;
  for (uint32_t invocation : invocations) {
    Invocation& state = memory_.at(invocation);
    const abi::FrameArguments& arguments = argumentsOf(invocation);
    uint32_t site = arguments.returnSite;
    if (site - 1 >= sites.size() - 1 || state.frame - stackStart < sites[site].frameSize) [[unlikely]]
      return fail(invocation, "a shader wrote past the end of its caller's payload");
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
      return fail(invocation, ShaderTable(table).explain(record));
    if (state.frame + sites_[entry].frameSize > stackEnd) [[unlikely]]
      return fail(invocation, "the stack of " + std::to_string(stackEnd - launch_.plan.stackStart) +
                                  " bytes is full; set a larger ray-tracing pipeline stack size");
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
      return fail(invocation,
                  "traces nest deeper than the pipeline's recursion depth of " + std::to_string(mostDepth));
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
  trace.committed = trace.potential;
  trace.state = (trace.state & ~abi::kStateStatusMask) | abi::kCommittedTriangle << abi::kStateStatusShift;
  endsSearch |= (trace.flags & abi::kRayFirstHit) != 0;
  sort(invocation, kHit, endsSearch);
  continueTraversal(invocation, !endsSearch);
}

void Tracer::endTraces() {
  auto prepareClosestHit = [&](uint32_t invocation) {
    const QueryRecord& trace = traceOf(invocation);
    if (statusOf(trace) == abi::kCommittedTriangle) {
      abi::FrameArguments& arguments = argumentsOf(invocation);
      arguments.hitKind =
          trace.committed.flags & abi::kHitBackFace ? abi::kHitKindBackFace : abi::kHitKindFrontFace;
      arguments.attributes[0] = std::bit_cast<uint32_t>(trace.committed.u);
      arguments.attributes[1] = std::bit_cast<uint32_t>(trace.committed.v);
    }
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
