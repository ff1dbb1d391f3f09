#include "passes/fuse_any_hit.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "ir/payloads.h"
#include "ir/shader.h"
#include "passes/arguments.h"
#include "passes/incoming_ray.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

using abi::Action;
using abi::QueryRecord;

Function* shaderOfStage(Module& module, Stage stage) {
  for (Function* shader : ir::shadersOf(module))
    if (ir::stageOf(*shader) == stage) return shader;
  return nullptr;
}

// Makes `abi::Action verdict(attributes, t, hit kind)` of an any-hit shader.
Function* asVerdictFunction(Function& anyHit) {
  IRBuilder<> builder(anyHit.getContext());
  Type* word = builder.getInt32Ty();
  Function* verdict =
      Function::Create(FunctionType::get(word, {builder.getPtrTy(), builder.getFloatTy(), word}, false),
                       Function::InternalLinkage, "verdict", anyHit.getParent());
  verdict->splice(verdict->begin(), &anyHit);
  verdict->setSubprogram(anyHit.getSubprogram());
  builder.SetInsertPointPastAllocas(verdict);
  if (Argument* payload = payloadOf(anyHit)) payload->replaceAllUsesWith(createPayloadAddress(builder));
  if (Argument* attributes = hitAttributesOf(anyHit)) attributes->replaceAllUsesWith(verdict->getArg(0));
  anyHit.eraseFromParent();

  for (ir::IncomingValueOp* read : ir::collect<ir::IncomingValueOp>(*verdict)) {
    if (read->value() == ir::RayValue::T)
      ir::replace(read, verdict->getArg(1));
    else if (read->value() == ir::RayValue::HitKind)
      ir::replace(read, verdict->getArg(2));
  }
  for (auto [end, action] : verdictsOf(*verdict)) {
    BasicBlock* block = end->getParent();
    changeToUnreachable(end);
    ReplaceInstWithInst(block->getTerminator(),
                        ReturnInst::Create(block->getContext(), builder.getInt32(uint32_t(action))));
  }
  return verdict;
}

class ReportExpander {
 public:
  ReportExpander(ir::ReportHitOp* report, Function* verdict)
      : report_(report), verdict_(verdict), builder_(report) {}

  void run() {
    BasicBlock* after = report_->getParent()->splitBasicBlock(report_, "reported");
    builder_.SetInsertPoint(after->getSinglePredecessor()->getTerminator());
    Value* t = report_->t();
    proceedIf(builder_.CreateAnd(
                  builder_.CreateFCmpOGE(t, load(builder_.getFloatTy(), offsetof(QueryRecord, ray.tMin))),
                  builder_.CreateFCmpOLE(t, load(builder_.getFloatTy(), offsetof(QueryRecord, committed.t)))),
              after);
    Value* action = verdict_ ? askAnyHit() : constant(Action::AcceptCandidate);
    proceedIf(builder_.CreateICmpNE(action, constant(Action::IgnoreCandidate)), after);
    commit();
    Value* ends =
        builder_.CreateOr(builder_.CreateICmpEQ(action, constant(Action::AcceptAndEndSearch)),
                          createHasAny(builder_, loadWord(offsetof(QueryRecord, flags)), abi::kRayFirstHit));
    Instruction* accepted = &*builder_.GetInsertPoint();
    ir::leaveAt(SplitBlockAndInsertIfThen(ends, accepted, true), Action::EndSearch);

    builder_.SetInsertPoint(report_);
    PHINode* result = builder_.CreatePHI(builder_.getInt1Ty(), 3);
    for (BasicBlock* from : predecessors(after))
      result->addIncoming(builder_.getInt1(from == accepted->getParent()), from);
    ir::replace(report_, result);
    if (InlineFunctionInfo info; call_) InlineFunction(*call_, info);
  }

 private:
  Value* constant(Action action) { return builder_.getInt32(uint32_t(action)); }
  Value* load(Type* type, size_t field) {
    return builder_.CreateLoad(type, createTraceField(builder_, field));
  }
  Value* loadWord(size_t field) { return load(builder_.getInt32Ty(), field); }

  void proceedIf(Value* condition, BasicBlock* otherwise) {
    Instruction* end = &*builder_.GetInsertPoint();
    BasicBlock* block = end->getParent();
    BasicBlock* next = block->splitBasicBlock(end);
    ReplaceInstWithInst(block->getTerminator(), BranchInst::Create(next, otherwise, condition));
    builder_.SetInsertPoint(end);
  }

  void copyAttributes(Value* to) {
    for (uint32_t offset = 0; offset < report_->attributeSize(); offset += 4) {
      Type* part = builder_.getIntNTy(8 * std::min(4u, report_->attributeSize() - offset));
      builder_.CreateStore(builder_.CreateAlignedLoad(
                               part, ir::createOffset(builder_, report_->attributes(), offset), Align(1)),
                           ir::createOffset(builder_, to, offset));
    }
  }

  // The any-hit shader gets a copy of the attributes, since it may declare more than were reported.
  Value* askAnyHit() {
    BasicBlock& entry = report_->getFunction()->getEntryBlock();
    Value* attributes =
        IRBuilder<>(&entry, entry.begin())
            .CreateAlloca(ArrayType::get(builder_.getInt32Ty(), abi::kMaxHitAttributeSize / 4));
    Instruction* end = &*builder_.GetInsertPoint();
    BasicBlock* opaque = end->getParent();
    Value* isOpaque =
        createHasAny(builder_, loadWord(offsetof(QueryRecord, potential.flags)), abi::kHitOpaque);
    builder_.SetInsertPoint(SplitBlockAndInsertIfElse(isOpaque, end, false));
    builder_.CreateMemSet(attributes, builder_.getInt8(0), abi::kMaxHitAttributeSize, Align(4));
    copyAttributes(attributes);
    call_ = builder_.CreateCall(verdict_, {attributes, report_->t(), report_->hitKind()});

    builder_.SetInsertPoint(end);
    PHINode* action = builder_.CreatePHI(builder_.getInt32Ty(), 2, "verdict");
    action->addIncoming(constant(Action::AcceptCandidate), opaque);
    action->addIncoming(call_, call_->getParent());
    return action;
  }

  void commit() {
    for (size_t offset = 0; offset < offsetof(abi::Hit, t); offset += 4)
      builder_.CreateStore(loadWord(offsetof(QueryRecord, potential) + offset),
                           createTraceField(builder_, offsetof(QueryRecord, committed) + offset));
    builder_.CreateStore(report_->t(), createTraceField(builder_, offsetof(QueryRecord, committed.t)));
    Value* state = builder_.CreateAnd(loadWord(offsetof(QueryRecord, state)), ~abi::kStateStatusMask);
    builder_.CreateStore(builder_.CreateOr(state, abi::kCommittedProcedural << abi::kStateStatusShift),
                         createTraceField(builder_, offsetof(QueryRecord, state)));
    builder_.CreateStore(report_->hitKind(),
                         createArgumentField(builder_, offsetof(abi::FrameArguments, hitKind)));
    copyAttributes(createArgumentField(builder_, offsetof(abi::FrameArguments, attributes)));
  }

  ir::ReportHitOp* report_;
  Function* verdict_;
  IRBuilder<> builder_;
  CallInst* call_ = nullptr;
};

}  // namespace

SmallVector<std::pair<Instruction*, Action>> verdictsOf(Function& anyHit) {
  SmallVector<std::pair<Instruction*, Action>> verdicts;
  for (BasicBlock& block : anyHit) {
    auto end = find_if(
        block, [](Instruction& i) { return isa<ReturnInst>(i) || ir::hasProperty(i, ir::kEndsShader); });
    if (end == block.end()) continue;
    verdicts.emplace_back(&*end, isa<ReturnInst>(*end)                 ? Action::AcceptCandidate
                                 : ir::opOf(*end) == ir::Op::IgnoreHit ? Action::IgnoreCandidate
                                                                       : Action::AcceptAndEndSearch);
  }
  return verdicts;
}

PreservedAnalyses FuseAnyHitPass::run(Module& module, ModuleAnalysisManager& analyses) {
  Function* intersection = shaderOfStage(module, Stage::Intersection);
  if (!intersection) return PreservedAnalyses::all();
  analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager().clear();
  Function* anyHit = shaderOfStage(module, Stage::AnyHit);
  if (anyHit && anyHit->hasFnAttribute(ir::kPayloadReach))
    intersection->addFnAttr(anyHit->getFnAttribute(ir::kPayloadReach));
  Function* verdict = anyHit ? asVerdictFunction(*anyHit) : nullptr;
  // Inlined code needs a location to hang its own on.
  if (verdict && !intersection->getSubprogram()) stripDebugInfo(*verdict);
  for (ir::ReportHitOp* report : ir::collect<ir::ReportHitOp>(*intersection))
    ReportExpander(report, verdict).run();
  if (verdict) verdict->eraseFromParent();
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
