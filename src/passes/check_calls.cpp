#include "passes/check_calls.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "ir/checks.h"
#include "ir/continuations.h"
#include "ir/payloads.h"
#include "ir/shader.h"
#include "ir/values.h"
#include "ir/views.h"
#include "passes/arguments.h"
#include "passes/check_ray.h"
#include "passes/measure_payloads.h"
#include "passes/payload_shadows.h"

using namespace llvm;

namespace rl::passes {
namespace {

using abi::Event;
using abi::Link;

constexpr uint64_t kShadowAlignment = 16;

SmallVector<Value*> ownersOf(CallInst& stop) {
  SmallVector<const Value*> owners;
  getUnderlyingObjects(ir::payloadOf(stop), owners, nullptr, /*MaxLookup=*/0);
  return map_to_vector(owners, [](const Value* owner) { return const_cast<Value*>(owner); });
}

StringRef typeOf(const CallInst& stop) { return stop.getFnAttr(ir::kPayloadType).getValueAsString(); }

class CallChecker {
 public:
  explicit CallChecker(Function& shader) : shader_(shader), b_(shader) {
    for (CallInst* call : ir::collect<CallInst>(shader))
      if (isa<ir::TraceOp, ir::CallOp>(call)) stops_.push_back(call);
  }

  void run(FunctionAnalysisManager& analyses) {
    for (CallInst* stop : stops_)
      for (Value* owner : ownersOf(*stop)) addShadow(owner, *stop);
    for (CallInst* marker : ir::collect<ir::OpCall<ir::Op::CheckUnwritten>>(shader_))
      if (!stops_.empty()) addShadow(marker->getArgOperand(0), *marker);
    MeasurePayloadsPass::run(shader_, analyses);
    shadowVariables();
    if (Argument* payload = payloadOf(shader_)) enter(*payload);
    followUnwrittenValues(shader_, b_, shadows_);
    if (stops_.empty()) return;
    BasicBlock& entry = shader_.getEntryBlock();
    AllocaInst* link =
        IRBuilder<>(&entry, entry.begin())
            .CreateAlloca(ArrayType::get(b_.getInt64Ty(), sizeof(Link) / sizeof(uint64_t)), nullptr, "link");
    for (CallInst* stop : stops_) {
      if (auto* trace = dyn_cast<ir::TraceOp>(stop)) checkTrace(*trace);
      addLink(*stop, link);
    }
  }

 private:
  void addShadow(Value* owner, const CallInst& typed) {
    if (auto* variable = dyn_cast<AllocaInst>(owner))
      shadows_.insert(
          {variable, {.size = uint32_t(ir::sizeOf(*variable)), .fields = ir::decodeFields(typeOf(typed))}});
  }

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
    Value* link = b_.CreateLoad(b_.getPtrTy(), innermostLink(), "caller");
    auto loadField = [&](size_t offset) {
      return b_.CreateLoad(b_.getInt32Ty(), ir::createOffset(b_, link, offset));
    };
    Value* differs =
        b_.CreateICmpNE(loadField(offsetof(Link, signature)), b_.getInt32(ir::signatureOf(type, size)));
    Value* distance = b_.CreateZExt(loadField(offsetof(Link, shadowDistance)), b_.getInt64Ty());
    Value* mayRun = b_.askHostIf(differs, Event::Entered, {b_.getInt32(size), b_.getInt32(reach)}, type);
    Instruction* end = SplitBlockAndInsertIfElse(mayRun, b_.GetInsertPoint(), true);
    ReplaceInstWithInst(end, ReturnInst::Create(shader_.getContext()));
    shadows_[&payload] = {distance, size, ir::decodeFields(type)};
  }

  // The shader's first line if it leaves the payload alone.
  DebugLoc firstLocationOfUse(Argument& payload) {
    DebugLoc first;
    for (Instruction& instruction : instructions(shader_)) {
      if (!instruction.getDebugLoc()) continue;
      if (instruction.mayReadOrWriteMemory() && any_of(instruction.operand_values(), [&](Value* used) {
            return getUnderlyingObject(used) == &payload;
          }))
        return instruction.getDebugLoc();
      if (!first) first = instruction.getDebugLoc();
    }
    return first;
  }

  // All have one distance, since a trace may choose among them.
  void shadowVariables() {
    uint64_t distance = kShadowAlignment;
    for (const auto& [variable, shadow] : shadows_)
      distance = std::max(distance, alignTo(shadow.size, kShadowAlignment));
    for (auto& [variable, shadow] : shadows_) {
      shadow.distance = b_.getInt64(distance);
      shadow.start = distance;
      makeRoom(*cast<AllocaInst>(variable), distance);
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
  }

  Value* innermostLink() { return ir::createInvocationField(b_, abi::kInnermostLink); }

  void checkTrace(ir::TraceOp& trace) {
    b_.SetInsertPoint(&trace);
    Value* verdict = judgeRay(b_, Event::Trace, trace.getArgOperandUse(0), trace.flags(), trace.ray());
    Value* isSkipped = b_.CreateICmpEQ(verdict, b_.getInt64(uint64_t(abi::Verdict::Skip)));
    trace.moveBefore(SplitBlockAndInsertIfElse(isSkipped, &trace, false)->getIterator());
  }

  // Only the host reads most of it, which LLVM does not know: the store after the stop is volatile.
  void addLink(CallInst& stop, Value* link) {
    b_.SetInsertPoint(&stop);
    auto field = [&](size_t offset) { return ir::createOffset(b_, link, offset); };
    auto* trace = dyn_cast<ir::TraceOp>(&stop);
    const Shadow shadow = shadows_.lookup(ownersOf(stop).front());
    const bool isOutermost = b_.stage() == Stage::RayGeneration;
    Value* outer = Constant::getNullValue(b_.getPtrTy());
    if (!isOutermost) outer = b_.CreateLoad(b_.getPtrTy(), innermostLink());
    b_.CreateStore(b_.getInt32(ir::signatureOf(typeOf(stop), shadow.size)), field(offsetof(Link, signature)));
    b_.CreateStore(shadow.distance ? b_.CreateTrunc(shadow.distance, b_.getInt32Ty()) : b_.getInt32(0),
                   field(offsetof(Link, shadowDistance)));
    b_.CreateStore(b_.createSite(trace ? Event::Trace : Event::Call, typeOf(stop)),
                   field(offsetof(Link, site)));
    b_.CreateStore(outer, field(offsetof(Link, outer)));
    b_.CreateStore(b_.getInt32(shadow.size), field(offsetof(Link, payloadSize)));
    if (trace)
      for (auto [index, component] : enumerate(std::array{0, 1, 2, 4, 5, 6}))
        b_.CreateStore(trace->ray()[component], field(offsetof(Link, origin) + index * sizeof(float)));
    b_.CreateStore(link, innermostLink());
    if (isOutermost) return;
    b_.SetInsertPoint(stop.getNextNode());
    b_.CreateStore(b_.CreateLoad(b_.getPtrTy(), field(offsetof(Link, outer))), innermostLink(),
                   /*isVolatile=*/true);
  }

  Function& shader_;
  CheckBuilder b_;
  SmallVector<CallInst*> stops_;
  Shadows shadows_;
};

}  // namespace

PreservedAnalyses CheckCallsPass::run(Function& shader, FunctionAnalysisManager& analyses) {
  if (!ir::stageOf(shader)) return PreservedAnalyses::all();
  CallChecker(shader).run(analyses);
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
