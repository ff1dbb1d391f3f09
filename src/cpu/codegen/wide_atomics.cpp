#include "cpu/codegen/wide_atomics.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "ir/ops.h"

using namespace llvm;

namespace rl::cpu {
namespace {

Intrinsic::ID reductionOf(const AtomicRMWInst& atomic) {
  switch (atomic.getOperation()) {
    case AtomicRMWInst::Add:
      return Intrinsic::vector_reduce_add;
    case AtomicRMWInst::And:
      return Intrinsic::vector_reduce_and;
    case AtomicRMWInst::Or:
      return Intrinsic::vector_reduce_or;
    case AtomicRMWInst::Xor:
      return Intrinsic::vector_reduce_xor;
    case AtomicRMWInst::Max:
      return Intrinsic::vector_reduce_smax;
    case AtomicRMWInst::Min:
      return Intrinsic::vector_reduce_smin;
    case AtomicRMWInst::UMax:
      return Intrinsic::vector_reduce_umax;
    case AtomicRMWInst::UMin:
      return Intrinsic::vector_reduce_umin;
    default:
      return Intrinsic::not_intrinsic;
  }
}

Value* sumsOfEarlierLanes(WideBuilder& builder, Value* terms) {
  Value* sums = terms;
  const int lanes = builder.lanes();
  for (int distance = 1; distance < lanes; distance *= 2) {
    SmallVector<int> sources;
    for (int lane : seq(lanes)) sources.push_back(lane < distance ? lanes : lane - distance);
    sums = builder.CreateAdd(
        sums, builder.CreateShuffleVector(sums, Constant::getNullValue(terms->getType()), sources));
  }
  return builder.CreateSub(sums, terms);
}

}  // namespace

PreservedAnalyses ScopeAtomicsPass::run(Function& function, FunctionAnalysisManager&) {
  for (AtomicRMWInst* atomic : ir::collect<AtomicRMWInst>(function))
    if (ir::opOf(*getUnderlyingObjectAggressive(atomic->getPointerOperand())) == ir::Op::WorkgroupMemory)
      atomic->setSyncScopeID(SyncScope::SingleThread);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

bool isWithinThread(const Instruction& instruction) {
  const auto* atomic = dyn_cast<AtomicRMWInst>(&instruction);
  return atomic && atomic->getSyncScopeID() == SyncScope::SingleThread;
}

bool canCombine(const AtomicRMWInst& atomic) {
  return atomic.getOperation() == AtomicRMWInst::Add ||
         (atomic.use_empty() && reductionOf(atomic) != Intrinsic::not_intrinsic);
}

Value* combineAtomics(WideBuilder& builder, const AtomicRMWInst& atomic, Value* address, Value* operands,
                      Value* mask) {
  Intrinsic::ID reduction = reductionOf(atomic);
  operands =
      builder.blend(mask, operands, builder.splat(getReductionIdentity(reduction, atomic.getType(), {})));
  Value* before = builder.CreateAtomicRMW(atomic.getOperation(), address,
                                          builder.CreateUnaryIntrinsic(reduction, operands),
                                          atomic.getAlign(), atomic.getOrdering());
  return builder.CreateAdd(builder.splat(before), sumsOfEarlierLanes(builder, operands));
}

}  // namespace rl::cpu
