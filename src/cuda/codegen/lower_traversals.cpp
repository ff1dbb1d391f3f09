#include "cuda/codegen/lower_traversals.h"

#include <llvm/Analysis/ValueTracking.h>

#include <map>

#include "ir/shader.h"
#include "passes/incoming_ray.h"

using namespace llvm;

namespace rl::cuda {
namespace {

using TraverseOp = ir::OpCall<ir::Op::Traverse>;

// Each copy of the traversal takes the driver tens of milliseconds to compile.
constexpr size_t kMostCopies = 4;

bool tiesInvocations(const Instruction& instruction) {
  return ir::hasProperty(instruction, ir::kCrossLane) || ir::opOf(instruction) == ir::Op::Barrier ||
         ir::opOf(instruction) == ir::Op::WorkgroupMemory;
}

bool mayStop(Function& shader) {
  return ir::stageOf(shader) == Stage::Compute && ir::numberOf(shader, ir::kQuerySlots) == 1 &&
         none_of(instructions(shader), tiesInvocations);
}

void stopAt(ArrayRef<TraverseOp*> traverses, AllocaInst& slot) {
  for (TraverseOp* traverse : traverses) {
    IRBuilder<> builder(traverse);
    ir::createSuspend(builder, abi::Action::Traverse);
    traverse->eraseFromParent();
  }
  for (User* user : make_early_inc_range(slot.users()))
    if (auto* marker = dyn_cast<LifetimeIntrinsic>(user)) marker->eraseFromParent();
  IRBuilder<> builder(slot.getContext());
  builder.SetInsertPointPastAllocas(slot.getFunction());
  ir::replace(&slot, passes::createTraceField(builder, 0));
}

std::optional<int64_t> offsetOfSlot(const TraverseOp* traverse) {
  int64_t offset = 0;
  Value* base =
      GetPointerBaseWithConstantOffset(traverse->getArgOperand(0), offset, traverse->getDataLayout());
  return isa<AllocaInst>(base) ? std::optional(offset) : std::nullopt;
}

void callInPlace(Function& shader, ArrayRef<TraverseOp*> traverses) {
  bool isInlined = traverses.size() <= kMostCopies && all_of(traverses, offsetOfSlot);
  IRBuilder<> entry(&shader.getEntryBlock(), shader.getEntryBlock().begin());
  FunctionCallee callee =
      shader.getParent()->getOrInsertFunction(isInlined ? "rl_traverse" : "rl_traverse_by_call",
                                              entry.getVoidTy(), entry.getPtrTy(), entry.getPtrTy());
  cast<Function>(callee.getCallee())->setConvergent();

  // A stack is indexed at run time, so a slot can become registers only if its stack is another variable.
  std::map<int64_t, AllocaInst*> stacks;
  auto ownStack = [&](int64_t offset) {
    AllocaInst*& stack = stacks[offset];
    if (!stack)
      stack = entry.CreateAlloca(ArrayType::get(entry.getInt64Ty(), sizeof(Stack) / 8), nullptr, "stack");
    return stack;
  };
  for (TraverseOp* traverse : traverses) {
    IRBuilder<> builder(traverse);
    Value* slot = traverse->getArgOperand(0);
    builder.CreateCall(callee, {slot, isInlined ? ownStack(*offsetOfSlot(traverse))
                                                : ir::createOffset(builder, slot, sizeof(Slot))});
    traverse->eraseFromParent();
  }
}

}  // namespace

PreservedAnalyses LowerTraversalsPass::run(Function& shader, FunctionAnalysisManager&) {
  SmallVector<TraverseOp*> traverses = ir::collect<TraverseOp>(shader);
  if (traverses.empty()) return PreservedAnalyses::all();
  auto* slot = dyn_cast<AllocaInst>(traverses.front()->getArgOperand(0));
  if (slot && mayStop(shader))
    stopAt(traverses, *slot);
  else
    callInPlace(shader, traverses);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

}  // namespace rl::cuda
