#include "passes/check_calls.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "ir/checks.h"
#include "ir/payloads.h"
#include "ir/shader.h"
#include "ir/views.h"
#include "passes/arguments.h"
#include "passes/payload_shadows.h"

using namespace llvm;

namespace rl::passes {
namespace {

using abi::Event;
using abi::Verdict;

constexpr uint64_t kShadowAlignment = 16;

SmallVector<Value*> ownersOf(CallInst& stop) {
  SmallVector<const Value*> owners;
  getUnderlyingObjects(ir::payloadOf(stop), owners, nullptr, /*MaxLookup=*/0);
  return map_to_vector(owners, [](const Value* owner) { return const_cast<Value*>(owner); });
}

StringRef typeOf(const CallInst& stop) { return stop.getFnAttr(ir::kPayloadType).getValueAsString(); }

uint64_t sizeOf(const AllocaInst& variable) { return *variable.getAllocationSize(variable.getDataLayout()); }

class CallChecker {
 public:
  explicit CallChecker(Function& shader) : shader_(shader), b_(shader) {
    for (CallInst* call : ir::collect<CallInst>(shader))
      if (isa<ir::TraceOp, ir::CallOp>(call)) stops_.push_back(call);
  }

  void run() {
    if (Argument* payload = payloadOf(shader_)) enter(*payload);
    shadowVariables();
    followUnwrittenValues(shader_, b_, shadows_);
    for (CallInst* stop : stops_) announce(*stop);
  }

 private:
  // The caller knows where the shadow is.
  void enter(Argument& payload) {
    const StringRef type = shader_.getFnAttribute(ir::kPayloadType).getValueAsString();
    const uint32_t size = payload.getDereferenceableBytes();
    const uint32_t reach =
        shader_.hasFnAttribute(ir::kPayloadReach) ? ir::numberOf(shader_, ir::kPayloadReach) : size;
    shader_.removeFnAttr(ir::kPayloadReach);
    payload.removeAttr(Attribute::Dereferenceable);
    payload.removeAttr(Attribute::NoAlias);
    b_.SetCurrentDebugLocation(firstLocationOfUse(payload));
    Value* distance = b_.callHost(Event::Entered, {b_.getInt32(size), b_.getInt32(reach)}, type);
    Instruction* end = SplitBlockAndInsertIfThen(b_.CreateIsNull(distance), b_.GetInsertPoint(), true);
    ReplaceInstWithInst(end, ReturnInst::Create(shader_.getContext()));
    shadows_[&payload] = {distance, size, ir::decodeFields(type)};
  }

  DebugLoc firstLocationOfUse(Argument& payload) {
    for (Instruction& instruction : instructions(shader_))
      if (instruction.getDebugLoc() && instruction.mayReadOrWriteMemory() &&
          any_of(instruction.operand_values(),
                 [&](Value* used) { return getUnderlyingObject(used) == &payload; }))
        return instruction.getDebugLoc();
    return {};
  }

  // All have one distance, since a trace may choose among them.
  void shadowVariables() {
    MapVector<AllocaInst*, StringRef> variables;
    uint64_t distance = kShadowAlignment;
    for (CallInst* stop : stops_)
      for (Value* owner : ownersOf(*stop))
        if (auto* variable = dyn_cast<AllocaInst>(owner)) {
          variables.insert({variable, typeOf(*stop)});
          distance = std::max(distance, alignTo(sizeOf(*variable), kShadowAlignment));
        }
    for (auto [variable, type] : variables) {
      shadows_[variable] = {b_.getInt64(distance), uint32_t(sizeOf(*variable)), ir::decodeFields(type)};
      makeRoom(*variable, distance);
    }
  }

  void makeRoom(AllocaInst& variable, uint64_t distance) {
    for (User* user : make_early_inc_range(variable.users()))
      if (auto* marker = dyn_cast<LifetimeIntrinsic>(user)) marker->eraseFromParent();
    variable.setAllocatedType(ArrayType::get(b_.getInt8Ty(), 2 * distance));
    const SmallVector<Use*> uses(make_pointer_range(variable.uses()));
    IRBuilder<> entry(&*startOfCode(shader_));
    Value* payload = ir::createOffset(entry, &variable, distance);
    for (Use* use : uses) use->set(payload);
    shadows_[&variable].start = distance;
  }

  void announce(CallInst& stop) {
    b_.SetInsertPoint(&stop);
    const Shadow shadow = shadows_.lookup(ownersOf(stop).front());
    SmallVector<Value*, 12> values{b_.getInt32(shadow.size),
                                   shadow.distance ? shadow.distance : b_.getInt64(0)};
    auto* trace = dyn_cast<ir::TraceOp>(&stop);
    if (trace) {
      values.append({trace->structure(), trace->flags()});
      append_range(values, trace->ray());
    }
    Value* verdict = b_.callHost(trace ? Event::Trace : Event::Call, values, typeOf(stop));
    if (trace) obey(*trace, verdict);
    b_.SetInsertPoint(stop.getNextNode());
    b_.callHost(Event::Returned);
  }

  void obey(ir::TraceOp& trace, Value* verdict) {
    auto is = [&](Verdict which) { return b_.CreateICmpEQ(verdict, b_.getInt64(uint64_t(which))); };
    trace.setArgOperand(0, b_.CreateSelect(is(Verdict::Proceed), trace.structure(), b_.getInt64(0)));
    trace.moveBefore(SplitBlockAndInsertIfElse(is(Verdict::Skip), &trace, false)->getIterator());
  }

  Function& shader_;
  CheckBuilder b_;
  SmallVector<CallInst*> stops_;
  Shadows shadows_;
};

}  // namespace

PreservedAnalyses CheckCallsPass::run(Function& shader, FunctionAnalysisManager&) {
  if (!ir::stageOf(shader)) return PreservedAnalyses::all();
  CallChecker(shader).run();
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
