#include "passes/log_rays.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/ray_log.h"
#include "ir/checks.h"
#include "ir/host_calls.h"
#include "ir/inspection.h"
#include "ir/payloads.h"
#include "ir/shader.h"
#include "passes/fuse_any_hit.h"
#include "passes/incoming_ray.h"
#include "passes/query_groups.h"
#include "passes/query_record.h"

using namespace llvm;

namespace rl::passes {
namespace {

using abi::LogStep;
using ir::Op;
using ir::RayValue;
using Values = SmallVector<Value*, 32>;

// One call to the log. Code for its values goes behind the branch too.
class Entry : public IRBuilder<> {
 public:
  Entry(ir::HostOp& token, Instruction& before, const DebugLoc& location)
      : IRBuilder<>(&before), stage_(token.stage()) {
    SetCurrentDebugLocation(location);
    BasicBlock* head = before.getParent();
    Instruction* end = SplitBlockAndInsertIfThen(CreateIsNotNull(&token), &before, false);
    for (Instruction* branch : {head->getTerminator(), end}) branch->setDebugLoc(location);
    SetInsertPoint(end);
    values_ = {nullptr, &token};
  }

  Entry& add(ArrayRef<Value*> values) {
    append_range(values_, values);
    return *this;
  }

  Entry& addZeros(size_t count) { return add(Values(count, getInt32(0))); }

  // `read(value, component, type)` gives each part.
  Entry& addHit(Value* type, function_ref<Value*(RayValue, unsigned, Type*)> read) {
    add({type, read(RayValue::T, 0, getFloatTy()), read(RayValue::Barycentrics, 0, getFloatTy()),
         read(RayValue::Barycentrics, 1, getFloatTy())});
    for (RayValue value : {RayValue::FrontFace, RayValue::InstanceIndex, RayValue::InstanceCustomIndex,
                           RayValue::InstanceTableOffset, RayValue::GeometryIndex, RayValue::PrimitiveIndex})
      add(read(value, 0, getInt32Ty()));
    return *this;
  }

  void send(LogStep step, StringRef text = "") {
    values_[0] = getInt32(uint32_t(step));
    ir::createHostCall(*this, abi::Event::RayLog, stage_, values_, text);
  }

 private:
  Stage stage_;
  Values values_;
};

Entry before(ir::HostOp& token, Instruction& at) { return {token, at, at.getDebugLoc()}; }
Entry after(ir::HostOp& token, Instruction& at) { return {token, *at.getNextNode(), at.getDebugLoc()}; }

constexpr size_t kHitWords = sizeof(abi::LoggedHit) / sizeof(uint32_t);

Entry& addIncomingHit(Entry&& entry, Stage stage) {
  if (stage == Stage::Miss || stage == Stage::Callable) return entry.addZeros(kHitWords);
  auto read = [&](RayValue value, unsigned component, Type* type) {
    return ir::createOp(entry, Op::IncomingValue,
                        {entry.getInt32(uint32_t(value)), entry.getInt32(component)}, type);
  };
  Value* isTriangle = stage == Stage::Intersection
                          ? entry.getFalse()
                          : entry.CreateICmpUGE(read(RayValue::HitKind, 0, entry.getInt32Ty()),
                                                entry.getInt32(abi::kHitKindFrontFace));
  return entry.addHit(entry.CreateSelect(isTriangle, entry.getInt32(abi::kCommittedTriangle),
                                         entry.getInt32(abi::kCommittedProcedural)),
                      read);
}

Entry& addTracedHit(Entry&& entry) {
  Value* state =
      entry.CreateLoad(entry.getInt32Ty(), createTraceField(entry, offsetof(abi::QueryRecord, state)));
  Value* status = entry.CreateLShr(entry.CreateAnd(state, abi::kStateStatusMask), abi::kStateStatusShift);
  const HitSource source{createTraceField(entry, 0),
                         createTraceField(entry, offsetof(abi::QueryRecord, committed)),
                         entry.CreateIsNotNull(status), false};
  return entry.addHit(status, [&](RayValue value, unsigned component, Type*) {
    return loadRayValue(entry, source, value, component);
  });
}

Entry& addPayload(Entry&& entry, const CallInst& stop, Value* payload) {
  return entry.add({payload, entry.getInt32(ir::payloadRoomOf(stop).value_or(UINT32_MAX))});
}

StringRef payloadTypeOf(const CallInst& stop) { return stop.getFnAttr(ir::kPayloadType).getValueAsString(); }

void logOperation(ir::HostOp& token, CallInst& call) {
  if (auto* trace = dyn_cast<ir::TraceOp>(&call)) {
    addPayload(before(token, call), call, trace->payload())
        .add(trace->ray())
        .add({trace->flags(), trace->mask(), trace->tableOffset(), trace->tableStride(), trace->missIndex()})
        .send(LogStep::Trace, payloadTypeOf(call));
    addTracedHit(after(token, call)).send(LogStep::Returned);
  } else if (auto* callable = dyn_cast<ir::CallOp>(&call)) {
    addPayload(before(token, call), call, callable->data())
        .add(callable->index())
        .send(LogStep::Call, payloadTypeOf(call));
    after(token, call).addZeros(kHitWords).send(LogStep::Returned);
  } else if (auto* report = dyn_cast<ir::ReportHitOp>(&call)) {
    before(token, call).add({report->t(), report->hitKind()}).send(LogStep::Report);
    after(token, call).add(report).send(LogStep::Reported);
  } else if (isa<ir::OpCall<Op::Demote>>(call)) {
    before(token, call).send(LogStep::End);
  }
}

bool sendsRays(const Instruction& instruction) {
  return isa<ir::TraceOp, ir::CallOp, ir::QueryInitializeOp>(instruction);
}

// The first call to the log, or null.
ir::HostOp* tokenOf(Function& shader) {
  for (ir::HostOp* call : ir::collect<ir::HostOp>(shader))
    if (call->event() == abi::Event::RayLog) return call;
  return nullptr;
}

Entry& addQueryHit(Entry& entry, Value* handle, Value* type, bool isCommitted) {
  return entry.addHit(type, [&](RayValue value, unsigned component, Type* result) {
    return ir::createOp(
        entry, Op::QueryValue,
        {handle, entry.getInt32(uint32_t(value)), entry.getInt32(component), entry.getInt1(isCommitted)},
        result);
  });
}

void logQueryOperation(ir::HostOp& token, CallInst& call, uint32_t group) {
  const Op op = *ir::opOf(call);
  if (ir::infoOf(op).effects != ir::Effects::State) return;
  Value* handle = call.getArgOperand(0);
  Entry entry = after(token, call);
  entry.add({entry.getInt32(group), handle});
  if (auto* start = dyn_cast<ir::QueryInitializeOp>(&call))
    return entry.add(start->ray()).add({start->flags(), start->mask()}).addZeros(3).send(LogStep::Query);
  if (op == Op::QueryAbort) return entry.send(LogStep::Aborted);
  addQueryHit(entry, handle, ir::createOp(entry, Op::QueryCommittedStatus, handle), true);
  if (op != Op::QueryProceed) return entry.send(LogStep::Committed);
  Value* type = entry.CreateAdd(ir::createOp(entry, Op::QueryCandidateType, handle),
                                entry.getInt32(abi::kCommittedTriangle));
  addQueryHit(entry, handle, entry.CreateSelect(&call, type, entry.getInt32(abi::kCommittedNothing)), false)
      .send(LogStep::Proceeded);
}

}  // namespace

PreservedAnalyses LogShadersPass::run(Function& function, FunctionAnalysisManager&) {
  const std::optional<Stage> stage = ir::stageOf(function);
  if (!ir::wantsRayLog(*function.getParent()) || !stage || stage == Stage::Vertex)
    return PreservedAnalyses::all();
  const bool isCallee = isOfRayPipeline(*stage) && stage != Stage::RayGeneration;
  if (!isCallee && none_of(instructions(function), sendsRays)) return PreservedAnalyses::all();

  const auto ends = verdictsOf(function);
  const SmallVector<CallInst*> calls = ir::collect<CallInst>(function);
  const StringRef name = function.getFnAttribute(ir::kName).getValueAsString();
  // Variables must stay in the entry block, and some may follow its first code.
  IRBuilder<> builder(function.getContext());
  for (AllocaInst* variable : ir::collect<AllocaInst>(function))
    if (variable->isStaticAlloca()) variable->moveBefore(function.getEntryBlock().begin());
  builder.SetInsertPointPastAllocas(&function);
  auto& token = cast<ir::HostOp>(
      *ir::createHostCall(builder, abi::Event::RayLog, *stage,
                          builder.getInt32(uint32_t(isCallee ? LogStep::Ask : LogStep::Begin)), name));
  if (isCallee) addIncomingHit(after(token, token), *stage).send(LogStep::Enter, name);
  for (CallInst* call : calls) logOperation(token, *call);
  for (auto [end, verdict] : ends)
    before(token, *end)
        .add(builder.getInt32(uint32_t(verdict)))
        .send(isCallee ? LogStep::Leave : LogStep::End);
  return PreservedAnalyses::none();
}

PreservedAnalyses LogQueriesPass::run(Function& function, FunctionAnalysisManager&) {
  ir::HostOp* token = ir::wantsRayLog(*function.getParent()) ? tokenOf(function) : nullptr;
  if (!token) return PreservedAnalyses::all();
  for (auto [number, group] : enumerate(findQueryGroups(function)))
    for (CallInst* operation : group.operations) logQueryOperation(*token, *operation, number);
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
