#include "cpu/codegen/unroll_frame_loops.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include "cpu/codegen/lower_continuations.h"
#include "passes/loop_budget.h"

using namespace llvm;

namespace rl::cpu {
namespace {

// Instructions, before constants are folded. They bound the time to compile.
constexpr uint64_t kLargestUnrolled = 1536, kMostForFunction = 4096;

// A frame holds the address of its shader's payload.
bool isInFrameOrPayload(Value* address, Function& function) {
  Value* object = getUnderlyingObject(address);
  if (auto* load = dyn_cast<LoadInst>(object)) object = getUnderlyingObject(load->getPointerOperand());
  return object == function.getArg(kFrameParameter);
}

bool walksFrameArray(const Loop& loop, Function& function) {
  return loop.getNumBlocks() == 1 && any_of(*loop.getHeader(), [&](Instruction& instruction) {
           Value* address = getLoadStorePointerOperand(&instruction);
           return address && !loop.isLoopInvariant(address) && isInFrameOrPayload(address, function);
         });
}

}  // namespace

PreservedAnalyses UnrollFrameLoopsPass::run(Function& function, FunctionAnalysisManager& analyses) {
  LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
  uint64_t budget = kMostForFunction;
  passes::LoopBudget time;
  for (Loop* loop : loops.getLoopsInPreorder()) {
    if (!walksFrameArray(*loop, function) || !time.payFor(*loop)) continue;
    ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    unsigned count = evolution.getSmallConstantTripCount(loop);
    uint64_t size = uint64_t{count} * loop->getHeader()->size();
    if (!count || size > std::min(budget, kLargestUnrolled)) continue;
    budget -= size;
    UnrollLoop(loop, {.Count = count}, &loops, &evolution,
               &analyses.getResult<DominatorTreeAnalysis>(function),
               &analyses.getResult<AssumptionAnalysis>(function),
               &analyses.getResult<TargetIRAnalysis>(function), nullptr, /*PreserveLCSSA=*/true);
  }
  return budget == kMostForFunction ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

}  // namespace rl::cpu
