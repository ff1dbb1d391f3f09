// The kernel of a ray-tracing pipeline. A warp runs the earliest site at which any of its lanes waits, until
// all wait for the traversal, of which there is one copy.
#include "cuda/scheduler/regroup.h"
#include "cuda/traversal/traversal.h"

namespace rl::cuda {
namespace {

using abi::Action;
using FaultKind = abi::Fault::Kind;

// FrameArguments::callerDepth also holds where the caller's frame starts, above this many bits.
constexpr uint32_t kDepthBits = 5;
static_assert(abi::kMaxRecursionDepth < 1 << kDepthBits);

SiteRange entriesOf(Stage stage) { return rl_plan.entries[unsigned(stage)]; }

class Tracer {
 public:
  Tracer(const Parameters& parameters, char* localStack) : parameters_(parameters), localStack_(localStack) {}

  void run(Stack& traversalStack) {
    if (rl_plan.regroups) Regrouping::prepare();
    while (shade()) {
      traverse(traversalStack);
      if (rl_plan.regroups) regroup();
    }
    finishReport();
  }

  void judgeCandidate() {
    bool isProcedural = trace().state & abi::kStateProceduralCandidate;
    uint64_t record = abi::hitRecordOf(trace(), trace().potential);
    uint32_t entry = find(tableOf(Stage::AnyHit), record, isProcedural ? Stage::Intersection : Stage::AnyHit,
                          isProcedural ? entriesOf(Stage::Intersection) : entriesOf(Stage::AnyHit));
    Action verdict = isProcedural ? Action::IgnoreCandidate : Action::AcceptCandidate;
    if (entry && fits(entry) && fitsPayload(entry))
      verdict = abi::actionOf(rl_run_candidate_shader(entry, &parameters_.globals, &thread_, stack()));
    if (verdict == Action::AcceptCandidate || verdict == Action::AcceptAndEndSearch)
      abi::commitTriangle(trace());
    setControl(trace(), verdict >= Action::AcceptAndEndSearch ? abi::kControlDone : abi::kControlContinue);
    forgetCandidate(thread_.slot);
    forgetRecord();
  }

 private:
  abi::Invocation& state() { return thread_.invocation; }
  abi::QueryRecord& trace() { return thread_.slot.query; }
  abi::FrameArguments& arguments() {
    return *reinterpret_cast<abi::FrameArguments*>(stack() + state().frame);
  }

  char* stack() const {
    return rl_plan.hasLocalStack
               ? localStack_
               : &inMemory<char>(parameters_.stacks + stackIndex_ * parameters_.stackStride);
  }

  // Returns whether any ray waits, in the threads that go round the loop together.
  bool shade() {
    uint32_t next;
    while ((next = leastOfWarp(site_)) < kTraversingSite) {
      if (next == rl_plan.vacantSite)
        refill();
      else if (next == site_ && fits(next))
        obey(rl_run_shader(next, &parameters_.globals, &thread_, stack()), rl_sites[next].frame);
    }
    return rl_plan.regroups ? __nvvm_bar0_or(next == kTraversingSite) : next == kTraversingSite;
  }

  // Takes along what closest-hit and miss shaders can ask about their ray.
  void regroup() {
    finishReport();
    // A warp that has invocations in hand must not be left with retired lanes alone.
    if (site_ > kTraversingSite) site_ = rl_plan.vacantSite;
    abi::Invocation& own = state();
    abi::Ray& ray = trace().ray;
    abi::Hit& hit = trace().committed;
    Regrouping(site_).exchange(site_, stackIndex_, own.id[0], own.id[1], own.id[2], own.frame, own.depth,
                               own.recordData, own.recordDataSize, ray.origin[0], ray.origin[1],
                               ray.origin[2], ray.tMin, ray.direction[0], ray.direction[1], ray.direction[2],
                               trace().flags, trace().mask, hit.instance, hit.geometry, hit.primitive, hit.t,
                               hit.flags);
  }

  // --- Faults.

  void finishReport() const {
    if (site_ == kReportingSite) inMemory<FaultReport>(parameters_.report).globals = parameters_.globals;
  }

  bool hasFailed() const { return site_ > kTraversingSite; }

  void fail(FaultKind kind, Stage stage = {}, uint64_t record = 0) {
    if (!hasFailed()) site_ = kRetiredSite;
    Supply::cancel(parameters_);
    if (__atomic_fetch_or(&inMemory<LaunchCounters>(parameters_.counters).hasFault, 1, __ATOMIC_RELAXED))
      return;
    const uint32_t* id = state().id;
    inMemory<FaultReport>(parameters_.report).fault = {kind, stage, record, {id[0], id[1], id[2]}};
    site_ = kReportingSite;
  }

  // --- Binding tables.

  const abi::RecordTable& tableOf(Stage stage) const { return parameters_.tables[unsigned(stage)]; }
  void forgetRecord() { state().recordData = state().recordDataSize = 0; }

  // The entry of a record's shader, or 0 if it names none or the thread fails.
  uint32_t find(const abi::RecordTable& table, uint64_t record, Stage stage, SiteRange entries) {
    uint32_t entry = table.holds(record) ? table.open(record, stage, state()) : UINT32_MAX;
    if (entry == 0 || entries.holds(entry)) [[likely]]
      return entry;
    fail(FaultKind::BadRecord, stage, record);
    return 0;
  }

  uint32_t find(Stage stage, uint64_t record) {
    return find(tableOf(stage), record, stage, entriesOf(stage));
  }

  void refill() {
    bool isVacant = site_ == rl_plan.vacantSite;
    Supply::Outcome outcome = supply_.take(parameters_, isVacant, state());
    if (outcome == Supply::kExhausted) site_ = kRetiredSite;
    if (outcome != Supply::kTaken) return;
    state().frame = state().depth = 0;
    if (uint32_t entry = find(Stage::RayGeneration, 0)) site_ = entry;
  }

  // --- Frames. There is room for arguments past the stack's end.

  bool fits(uint32_t site) {
    if (state().frame + rl_sites[site].frame <= parameters_.globals.stackSize) [[likely]]
      return true;
    fail(FaultKind::FullStack);
    return false;
  }

  bool fitsPayload(uint32_t entry) {
    uint32_t reach = rl_sites[entry].payload;
    if (reach == 0 || reach <= rl_sites[arguments().returnSite].payload) [[likely]]
      return true;
    fail(FaultKind::OverwrittenFrame);
    return false;
  }

  void pushFrame(uint32_t returnSite, uint32_t frameSize) {
    uint32_t caller = state().frame << kDepthBits | state().depth;
    state().frame += frameSize;
    arguments().returnSite = returnSite;
    arguments().callerDepth = caller;
    arguments().payload = state().operand;
  }

  void popFrame() {
    uint32_t site = arguments().returnSite, caller = arguments().callerDepth;
    if (!rl_plan.resumptions.holds(site) || caller >> kDepthBits > state().frame) [[unlikely]]
      return fail(FaultKind::OverwrittenFrame);
    state().frame = caller >> kDepthBits & -kFrameAlignment;
    state().depth = caller & ((1 << kDepthBits) - 1);
    site_ = site;
  }

  // Returns at once if there is no shader.
  void enter(uint32_t entry) {
    if (entry && fitsPayload(entry))
      site_ = entry;
    else if (!hasFailed())
      popFrame();
  }

  // --- Traces and calls.

  void obey(uint32_t outcome, uint32_t frameSize) {
    Action action = abi::actionOf(outcome);
    site_ = action == Action::Finish ? rl_plan.vacantSite : abi::siteOf(outcome);
    if (action == Action::Trace || action == Action::Call) pushFrame(site_, frameSize);
    if (action == Action::Trace)
      startTrace();
    else if (action == Action::Call || action == Action::Return)
      enter(action == Action::Call ? find(Stage::Callable, state().callable) : 0);
    state().operand = state().callable = 0;
  }

  void startTrace() {
    site_ = kTraversingSite;
    trace().flags |= parameters_.globals.skipFlags << abi::kPipelineFlagsShift;
    if (++state().depth > parameters_.globals.maxRecursionDepth) [[unlikely]]
      fail(FaultKind::TooDeep);
  }

  void traverse(Stack& traversalStack) {
    forgetCandidate(thread_.slot);
    forgetRecord();
    if (site_ != kTraversingSite) return;
    presumeNewRay(trace());
    rl_traverse_with_candidates(&thread_.slot, &traversalStack, this);
    if (!hasFailed()) enter(findAfterTrace());
  }

  uint32_t findAfterTrace() {
    if (abi::statusOf(trace()) == abi::kCommittedNothing)
      return find(Stage::Miss, abi::missRecordOf(trace()));
    if (trace().flags & abi::kRaySkipClosestHit) return 0;
    abi::describeCommittedHit(trace(), arguments());
    return find(Stage::ClosestHit, abi::hitRecordOf(trace(), trace().committed));
  }

  const Parameters& parameters_;
  char* localStack_;
  uint32_t stackIndex_ =
      __nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x();
  Thread thread_{};
  Supply supply_;
  uint32_t site_ = rl_plan.vacantSite;
};

}  // namespace
}  // namespace rl::cuda

using namespace rl::cuda;

void rl_on_ray_candidate(Slot*, void* context) { static_cast<Tracer*>(context)->judgeCandidate(); }

void rl_run_rays(const Parameters* parameters, char* localStack) {
  Stack traversalStack;
  Tracer(*parameters, localStack).run(traversalStack);
}
