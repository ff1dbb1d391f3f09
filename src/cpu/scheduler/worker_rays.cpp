// The part of a worker that stands in for ray-tracing hardware: it calls shaders through the binding tables.
#include "cpu/scheduler/worker.h"

namespace rl::cpu {
namespace {

using abi::Action;
using abi::FrameArguments;
using abi::QueryRecord;

uint32_t lowBits(uint32_t word, uint32_t count) { return word & ((1 << count) - 1); }

uint64_t hitRecordOf(const QueryRecord& trace, const abi::Hit& hit) {
  uint64_t stride = lowBits(trace.tableIndices >> abi::kTableOffsetBits, abi::kTableStrideBits);
  return reinterpret_cast<const abi::InstanceInfo*>(hit.instance)->tableOffset + hit.geometry * stride +
         lowBits(trace.tableIndices, abi::kTableOffsetBits);
}

uint32_t statusOf(const QueryRecord& trace) {
  return (trace.state & abi::kStateStatusMask) >> abi::kStateStatusShift;
}

}  // namespace

void Worker::obeyInPipeline(uint32_t invocation, const Site& site, Action action, uint32_t next) {
  Invocation& state = at(invocation);
  switch (action) {
    case Action::Trace:
      traceOf(invocation).flags |= launch_.globals.skipFlags << abi::kPipelineFlagsShift;
      pushFrame(invocation, site, next);
      if (++state.depth > launch_.globals.maxRecursionDepth) [[unlikely]]
        return fail(invocation, "traces nest deeper than the pipeline's recursion depth of " +
                                    std::to_string(launch_.globals.maxRecursionDepth));
      return addTrace(invocation);
    case Action::Call:
      pushFrame(invocation, site, next);
      if (!enter(invocation, Stage::Callable, state.callable)) popFrame(invocation);
      return;
    case Action::Return:
      return popFrame(invocation);
    case Action::IgnoreCandidate:
      return addTrace(invocation);
    case Action::AcceptCandidate:
    case Action::AcceptAndEndSearch:
      return acceptTriangle(invocation, action == Action::AcceptAndEndSearch);
    default:
      return endTrace(invocation);
  }
}

// The plan leaves room for arguments past the stack's end, so only `enter` needs to check the limit.
void Worker::pushFrame(uint32_t invocation, const Site& caller, uint32_t returnSite) {
  Invocation& state = at(invocation);
  state.frame += caller.frameSize;
  auto& arguments = at<FrameArguments>(invocation + state.frame);
  arguments.returnSite = returnSite;
  arguments.callerDepth = state.depth;
  arguments.payload = state.operand;
}

void Worker::popFrame(uint32_t invocation) {
  Invocation& state = at(invocation);
  const auto& arguments = at<FrameArguments>(invocation + state.frame);
  uint32_t site = arguments.returnSite;
  if (site - 1 >= sites_.size() - 1 || state.frame - plan_.stackStart < sites_[site].frameSize) [[unlikely]]
    return fail(invocation, "a shader wrote past the end of its caller's payload");
  state.frame -= sites_[site].frameSize;
  state.depth = arguments.callerDepth;
  resume(invocation, site);
}

// False if the record names no shader.
bool Worker::enter(uint32_t invocation, Stage stage, uint64_t record) {
  Invocation& state = at(invocation);
  uint32_t entry = tables_.find(stage, record, state);
  if (entry == ShaderTables::kInvalid) [[unlikely]]
    fail(invocation, tables_.error());
  else if (state.frame + sites_[entry].frameSize > plan_.stackEnd) [[unlikely]]
    fail(invocation, "the stack of " + std::to_string(plan_.stackEnd - plan_.stackStart) +
                         " bytes is full; set a larger ray-tracing pipeline stack size");
  else if (entry)
    resume(invocation, entry);
  return entry;
}

void Worker::continueTrace(uint32_t invocation) {
  const QueryRecord& trace = traceOf(invocation);
  if ((trace.state & abi::kStateControlMask) == abi::kControlDone) return endTrace(invocation);
  bool isProcedural = trace.state & abi::kStateProceduralCandidate;
  if (enter(invocation, isProcedural ? Stage::Intersection : Stage::AnyHit,
            hitRecordOf(trace, trace.potential)))
    return;
  if (isProcedural) return addTrace(invocation);
  acceptTriangle(invocation, false);
}

void Worker::acceptTriangle(uint32_t invocation, bool endsSearch) {
  QueryRecord& trace = traceOf(invocation);
  trace.committed = trace.potential;
  trace.state = (trace.state & ~abi::kStateStatusMask) | abi::kCommittedTriangle << abi::kStateStatusShift;
  if (endsSearch || trace.flags & abi::kRayFirstHit) return endTrace(invocation);
  addTrace(invocation);
}

void Worker::endTrace(uint32_t invocation) {
  const QueryRecord& trace = traceOf(invocation);
  bool isEntered = false;
  if (statusOf(trace) == abi::kCommittedNothing) {
    isEntered =
        enter(invocation, Stage::Miss, trace.tableIndices >> (abi::kTableOffsetBits + abi::kTableStrideBits));
  } else if (!(trace.flags & abi::kRaySkipClosestHit)) {
    if (statusOf(trace) == abi::kCommittedTriangle) {
      auto& arguments = at<FrameArguments>(invocation + at(invocation).frame);
      arguments.hitKind =
          trace.committed.flags & abi::kHitBackFace ? abi::kHitKindBackFace : abi::kHitKindFrontFace;
      arguments.attributes[0] = std::bit_cast<uint32_t>(trace.committed.u);
      arguments.attributes[1] = std::bit_cast<uint32_t>(trace.committed.v);
    }
    isEntered = enter(invocation, Stage::ClosestHit, hitRecordOf(trace, trace.committed));
  }
  if (!isEntered) popFrame(invocation);
}

}  // namespace rl::cpu
