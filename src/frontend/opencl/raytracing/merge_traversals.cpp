#include "frontend/opencl/raytracing/merge_traversals.h"

#include <llvm/ADT/SmallVectorExtras.h>

using namespace llvm;

namespace rl::opencl {
namespace {

CallInst* lastStepOf(BasicBlock* block) {
  auto* call = dyn_cast_if_present<CallInst>(block->getTerminator()->getPrevNode());
  if (!call || !block->getSingleSuccessor()) return nullptr;
  StringRef name = call->getCalledOperand()->getName();
  return name == "intel_ray_query_start_traversal" || name == "intel_ray_query_sync" ? call : nullptr;
}

bool sinkLastStepInto(BasicBlock& block) {
  auto steps = map_to_vector(predecessors(&block), lastStepOf);
  auto isLikeFirst = [&](const CallInst* step) { return step && step->isIdenticalTo(steps.front()); };
  if (steps.size() < 2 || !all_of(steps, isLikeFirst)) return false;
  steps.front()->moveBefore(block.getFirstInsertionPt());
  for (CallInst* step : drop_begin(steps)) step->eraseFromParent();
  return true;
}

}  // namespace

void mergeTraversals(Function& kernel) {
  for (BasicBlock& block : kernel)
    while (sinkLastStepInto(block)) continue;
}

}  // namespace rl::opencl
