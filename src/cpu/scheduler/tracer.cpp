#include "cpu/scheduler/tracer.h"

#include <bit>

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

Tracer::Tracer(const LaunchState& launch, WorkerMemory memory, Queues& queues, RayList& traces)
    : globals_(launch.globals),
      plan_(launch.plan),
      memory_(memory),
      sites_(launch.program.sites()),
      tables_(launch.globals, sites_),
      queues_(queues),
      traces_(traces) {
  if (launch.program.computeShader()) return;
  for (auto* list : {&missed_, &hit_, &returning_, &triangles_, &procedurals_})
    *list = FixedList<uint32_t>(plan_.invocations);
}

void Tracer::fail(uint32_t invocation, const std::string& why) {
  const uint32_t* id = memory_.at(invocation).id;
  if (!error_)
    error_ = makeError(ErrorKind::DeviceLost, why, " (launch ID ", id[0], ", ", id[1], ", ", id[2], ")");
}

uint32_t Tracer::findRayGeneration(Invocation& prototype) {
  uint32_t entry = tables_.find(Stage::RayGeneration, 0, prototype);
  if (entry != ShaderTables::kInvalid) return entry;
  error_ = makeError(ErrorKind::DeviceLost, tables_.error());
  return 0;
}

// --- Frames.

// The plan leaves room for arguments past the stack's end, so only `enter` needs to check the limit.
inline void Tracer::pushFrame(Task task) {
  Invocation& state = memory_.at(task.invocation);
  state.frame += sites_[task.site].frameSize;
  abi::FrameArguments& arguments = argumentsOf(task.invocation);
  arguments.returnSite = task.site;
  arguments.callerDepth = state.depth;
  arguments.payload = state.operand;
}

inline void Tracer::popFrame(uint32_t invocation) {
  Invocation& state = memory_.at(invocation);
  const abi::FrameArguments& arguments = argumentsOf(invocation);
  uint32_t site = arguments.returnSite;
  if (site - 1 >= sites_.size() - 1 || state.frame - plan_.stackStart < sites_[site].frameSize) [[unlikely]]
    return fail(invocation, "a shader wrote past the end of its caller's payload");
  state.depth = arguments.callerDepth;
  state.frame -= sites_[site].frameSize;
  queues_.push({invocation, site});
}

// False if the record names no shader.
[[gnu::always_inline]] inline bool Tracer::enter(uint32_t invocation, Stage stage, uint64_t record) {
  Invocation& state = memory_.at(invocation);
  uint32_t entry = tables_.find(stage, record, state);
  if (entry == ShaderTables::kInvalid) [[unlikely]]
    fail(invocation, tables_.error());
  else if (state.frame + sites_[entry].frameSize > plan_.stackEnd) [[unlikely]]
    fail(invocation, "the stack of " + std::to_string(plan_.stackEnd - plan_.stackStart) +
                         " bytes is full; set a larger ray-tracing pipeline stack size");
  else if (entry)
    queues_.push({invocation, entry});
  return entry;
}

inline void Tracer::call(Task task) {
  pushFrame(task);
  if (!enter(task.invocation, Stage::Callable, memory_.at(task.invocation).callable))
    popFrame(task.invocation);
}

// --- Traces.

inline void Tracer::continueTraversal(uint32_t invocation, bool isKept) {
  traces_.add(invocation + abi::kTraceSlotOffset, {invocation, 0}, isKept);
}

inline void Tracer::trace(Task task) {
  pushFrame(task);
  if (++memory_.at(task.invocation).depth > globals_.maxRecursionDepth) [[unlikely]]
    return fail(task.invocation, "traces nest deeper than the pipeline's recursion depth of " +
                                     std::to_string(globals_.maxRecursionDepth));
  if (globals_.skipFlags) traceOf(task.invocation).flags |= globals_.skipFlags << abi::kPipelineFlagsShift;
  continueTraversal(task.invocation);
}

inline void Tracer::offerTriangle(uint32_t invocation) {
  const QueryRecord& trace = traceOf(invocation);
  if (!enter(invocation, Stage::AnyHit, hitRecordOf(trace, trace.potential)))
    acceptTriangle(invocation, false);
}

inline void Tracer::offerProcedural(uint32_t invocation) {
  const QueryRecord& trace = traceOf(invocation);
  if (!enter(invocation, Stage::Intersection, hitRecordOf(trace, trace.potential)))
    continueTraversal(invocation);
}

inline void Tracer::acceptTriangle(uint32_t invocation, bool endsSearch) {
  QueryRecord& trace = traceOf(invocation);
  trace.committed = trace.potential;
  trace.state = (trace.state & ~abi::kStateStatusMask) | abi::kCommittedTriangle << abi::kStateStatusShift;
  endsSearch |= (trace.flags & abi::kRayFirstHit) != 0;
  sortByResult(invocation, endsSearch);
  continueTraversal(invocation, !endsSearch);
}

inline void Tracer::sortByResult(uint32_t invocation, bool isKept) {
  const QueryRecord& trace = traceOf(invocation);
  bool isHit = statusOf(trace) != abi::kCommittedNothing, skipsShader = trace.flags & abi::kRaySkipClosestHit;
  missed_.add(invocation, isKept & !isHit);
  hit_.add(invocation, isKept & isHit & !skipsShader);
  returning_.add(invocation, isKept & isHit & skipsShader);
}

inline void Tracer::enterClosestHit(uint32_t invocation) {
  const QueryRecord& trace = traceOf(invocation);
  if (statusOf(trace) == abi::kCommittedTriangle) {
    abi::FrameArguments& arguments = argumentsOf(invocation);
    arguments.hitKind =
        trace.committed.flags & abi::kHitBackFace ? abi::kHitKindBackFace : abi::kHitKindFrontFace;
    arguments.attributes[0] = std::bit_cast<uint32_t>(trace.committed.u);
    arguments.attributes[1] = std::bit_cast<uint32_t>(trace.committed.v);
  }
  if (!enter(invocation, Stage::ClosestHit, hitRecordOf(trace, trace.committed))) returning_.add(invocation);
}

void Tracer::endTraces() {
  for (uint32_t invocation : hit_.takeAll()) enterClosestHit(invocation);
  for (uint32_t invocation : missed_.takeAll())
    if (!enter(invocation, Stage::Miss, missRecordOf(traceOf(invocation)))) returning_.add(invocation);
  for (uint32_t invocation : returning_.takeAll()) popFrame(invocation);
}

void Tracer::afterTraversal(std::span<const Task> tasks) {
  for (Task task : tasks) {
    TraversalResult result = resultOf(traceOf(task.invocation));
    triangles_.add(task.invocation, result == kTriangleCandidate);
    procedurals_.add(task.invocation, result == kProceduralCandidate);
    sortByResult(task.invocation, result < kTriangleCandidate);
  }
  for (uint32_t invocation : triangles_.takeAll()) offerTriangle(invocation);
  for (uint32_t invocation : procedurals_.takeAll()) offerProcedural(invocation);
  endTraces();
}

void Tracer::obey(Action action, std::span<const Task> tasks) {
  switch (action) {
    case Action::Trace:
      for (Task task : tasks) trace(task);
      return;
    case Action::Call:
      for (Task task : tasks) call(task);
      return;
    case Action::Return:
      for (Task task : tasks) popFrame(task.invocation);
      return;
    case Action::IgnoreCandidate:
      for (Task task : tasks) continueTraversal(task.invocation);
      return;
    case Action::EndSearch:
      for (Task task : tasks) sortByResult(task.invocation);
      return endTraces();
    default:
      for (Task task : tasks) acceptTriangle(task.invocation, action == Action::AcceptAndEndSearch);
      return endTraces();
  }
}

}  // namespace rl::cpu
