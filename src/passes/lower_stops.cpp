#include "passes/lower_stops.h"

#include "ir/continuations.h"
#include "ir/payloads.h"
#include "passes/query_record.h"

using namespace llvm;

namespace rl::passes {
namespace {

using abi::Action;
using abi::Invocation;
using abi::QueryRecord;

Value* packTableIndices(IRBuilderBase& builder, const ir::TraceOp& trace) {
  auto field = [&](Value* value, uint32_t bits, uint32_t shift) {
    return builder.CreateShl(builder.CreateAnd(value, (1u << bits) - 1), shift);
  };
  return builder.CreateOr(
      {field(trace.tableOffset(), abi::kTableOffsetBits, 0),
       field(trace.tableStride(), abi::kTableStrideBits, abi::kTableOffsetBits),
       field(trace.missIndex(), abi::kMissIndexBits, abi::kTableOffsetBits + abi::kTableStrideBits)});
}

void storeTrace(IRBuilderBase& builder, const ir::TraceOp& trace) {
  Value* slot = ir::createInvocationField(builder, abi::kTraceSlotOffset);
  storeRay(builder, slot, trace.structure(), trace.flags(), trace.mask(), trace.ray());
  builder.CreateStore(packTableIndices(builder, trace),
                      ir::createOffset(builder, slot, offsetof(QueryRecord, tableIndices)));
  builder.CreateStore(createInitialState(builder, trace.flags()),
                      ir::createOffset(builder, slot, offsetof(QueryRecord, state)));
}

Action storeRequest(IRBuilderBase& builder, CallInst* stop) {
  auto store = [&](Value* value, size_t field) {
    builder.CreateStore(value, ir::createInvocationField(builder, field));
  };
  if (auto* trace = dyn_cast<ir::TraceOp>(stop)) {
    storeTrace(builder, *trace);
    store(trace->payload(), offsetof(Invocation, operand));
    return Action::Trace;
  }
  if (auto* call = dyn_cast<ir::CallOp>(stop)) {
    store(call->data(), offsetof(Invocation, operand));
    store(call->index(), offsetof(Invocation, callable));
    return Action::Call;
  }
  if (ir::opOf(*stop) == ir::Op::Barrier) return Action::Barrier;
  store(stop->getArgOperand(0), offsetof(Invocation, operand));
  return Action::Traverse;
}

}  // namespace

PreservedAnalyses LowerStopsPass::run(Function& function, FunctionAnalysisManager&) {
  for (CallInst* stop : ir::collect<CallInst>(function)) {
    if (!ir::hasProperty(*stop, ir::kStop) || isa<ir::SuspendOp>(stop)) continue;
    IRBuilder<> builder(stop);
    ir::createSuspend(builder, storeRequest(builder, stop));
    ir::setPayloadRoom(*stop->getPrevNode(), ir::payloadRoomOf(*stop));
    stop->eraseFromParent();
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

}  // namespace rl::passes
