#include "passes/lower_ray_stages.h"

#include "ir/shader.h"
#include "passes/arguments.h"
#include "passes/fuse_any_hit.h"
#include "passes/incoming_ray.h"
#include "passes/query_record.h"

using namespace llvm;

namespace rl::passes {
namespace {

using abi::FrameArguments;
using abi::QueryRecord;

// A closest-hit shader finds barycentrics in its frame, like any attributes, so that one compilation serves
// triangle and procedural groups.
Value* createAttributeAddress(IRBuilderBase& builder, Stage stage) {
  return stage == Stage::ClosestHit ? createArgumentField(builder, offsetof(FrameArguments, attributes))
                                    : createTraceField(builder, offsetof(QueryRecord, potential.u));
}

Function& removeParameters(Function& shader, Stage stage) {
  ir::setNumber(shader, ir::kArgumentSize, argumentSizeOf(shader));
  IRBuilder<> builder(shader.getContext());
  builder.SetInsertPointPastAllocas(&shader);
  if (Argument* payload = payloadOf(shader)) payload->replaceAllUsesWith(createPayloadAddress(builder));
  if (Argument* attributes = hitAttributesOf(shader))
    attributes->replaceAllUsesWith(createAttributeAddress(builder, stage));
  for (const char* flag : {ir::kHasPayload, ir::kHasCallableData, ir::kHasHitAttributes})
    shader.removeFnAttr(flag);
  return ir::changeType(shader, FunctionType::get(builder.getVoidTy(), false));
}

Value* loadIncoming(IRBuilderBase& builder, Stage stage, const ir::IncomingValueOp& read) {
  if (stage == Stage::ClosestHit && read.value() == ir::RayValue::HitKind)
    return ir::createInvariantLoad(builder, read.getType(),
                                   createArgumentField(builder, offsetof(FrameArguments, hitKind)));
  bool isCandidate =
      stage == Stage::AnyHit || (stage == Stage::Intersection && read.value() != ir::RayValue::T);
  Value* hit = createTraceField(
      builder, isCandidate ? offsetof(QueryRecord, potential) : offsetof(QueryRecord, committed));
  return loadRayValue(builder,
                      {createTraceField(builder, 0), hit, builder.getInt1(stage != Stage::Miss), isCandidate},
                      read.value(), read.component());
}

void captureIncomingValues(Function& shader, Stage stage) {
  BasicBlock& first = shader.getEntryBlock();
  first.splitBasicBlock(first.getFirstNonPHIOrDbgOrAlloca());
  IRBuilder<> entry(first.getTerminator());
  for (ir::IncomingValueOp* read : ir::collect<ir::IncomingValueOp>(shader)) {
    IRBuilder<> here(read);
    bool followsReports = stage == Stage::Intersection && read->value() == ir::RayValue::T;
    ir::replace(read, loadIncoming(followsReports ? here : entry, stage, *read));
  }
}

void lowerEnds(Function& shader, Stage stage) {
  if (stage == Stage::AnyHit) {
    for (auto [end, action] : verdictsOf(shader)) ir::leaveAt(end, action);
  } else if (stage != Stage::RayGeneration) {
    for (ReturnInst* end : ir::collect<ReturnInst>(shader))
      ir::leaveAt(end, stage == Stage::Intersection ? abi::Action::IgnoreCandidate : abi::Action::Return);
  }
}

void lowerSubgroupLanes(Function& shader) {
  for (ir::BuiltinOp* read : ir::collect<ir::BuiltinOp>(shader)) {
    IRBuilder<> builder(read);
    if (read->builtin() == ir::Builtin::SubgroupLane)
      ir::replace(read, ir::createOp(builder, ir::Op::SubgroupLane));
  }
}

}  // namespace

PreservedAnalyses LowerRayStagesPass::run(Module& module, ModuleAnalysisManager& analyses) {
  analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager().clear();
  for (Function* original : ir::shadersOf(module)) {
    Stage stage = *ir::stageOf(*original);
    if (!isOfRayPipeline(stage)) continue;
    Function& shader = removeParameters(*original, stage);
    captureIncomingValues(shader, stage);
    lowerEnds(shader, stage);
    lowerSubgroupLanes(shader);
  }
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
