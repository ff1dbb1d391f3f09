#include "passes/keep_subgroups.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>

#include "ir/continuations.h"
#include "ir/shader.h"
#include "ir/values.h"

using namespace llvm;

namespace rl::passes {
namespace {

bool partsLanes(const Instruction& instruction) {
  return ir::hasProperty(instruction, ir::kStop) && ir::opOf(instruction) != ir::Op::Barrier;
}

void yieldBefore(Instruction* position) {
  IRBuilder<> builder(position);
  ir::createSuspend(builder, abi::Action::Yield);
}

// Lanes stay together from one operation to the next in a block, unless a stop lies between.
void meetInBlock(BasicBlock& block) {
  bool areTogether = false;
  for (Instruction& instruction : block) {
    if (partsLanes(instruction)) areTogether = false;
    if (ir::isCrossLane(instruction) && !std::exchange(areTogether, true)) yieldBefore(&instruction);
  }
}

bool crossesLanesAfterStop(Function& function) {
  SmallSetVector<BasicBlock*, 16> later;
  for (BasicBlock& block : function) {
    auto stop = find_if(block, partsLanes);
    if (std::any_of(stop, block.end(), ir::isCrossLane)) return true;
    if (stop != block.end()) later.insert_range(successors(&block));
  }
  for (size_t next = 0; next < later.size(); ++next) {
    if (any_of(*later[next], ir::isCrossLane)) return true;
    later.insert_range(successors(later[next]));
  }
  return false;
}

}  // namespace

PreservedAnalyses KeepSubgroupsPass::run(Function& function, FunctionAnalysisManager& analyses) const {
  if (none_of(instructions(function), ir::isCrossLane)) return PreservedAnalyses::all();
  if (!alwaysMeet && ir::stageOf(function) == Stage::Fragment && !crossesLanesAfterStop(function))
    return PreservedAnalyses::all();
  function.addFnAttr(ir::kKeepsSubgroups);
  if (!alwaysMeet && none_of(instructions(function), partsLanes)) return PreservedAnalyses::all();

  const LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
  SetVector<Loop*> crossingLoops;
  for (BasicBlock& block : function) {
    if (none_of(block, ir::isCrossLane)) continue;
    meetInBlock(block);
    for (Loop* loop = loops.getLoopFor(&block); loop; loop = loop->getParentLoop())
      crossingLoops.insert(loop);
  }
  for (Loop* loop : crossingLoops) yieldBefore(loop->getLoopLatch()->getTerminator());
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

}  // namespace rl::passes
