#include "passes/unroll_hashes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Instructions.h>

#include "passes/loop_budget.h"

namespace rl::passes {
namespace {

using namespace llvm;

constexpr uint64_t kMostUnrolled = 512;

// 0 if the loop does anything else.
uint64_t countArithmetic(const Loop& loop) {
  uint64_t count = 0;
  for (const BasicBlock* block : loop.blocks())
    for (const Instruction& instruction : *block) {
      if (isa<PHINode, BranchInst>(instruction)) continue;
      if (!isa<BinaryOperator, ICmpInst, SelectInst, CastInst>(instruction) ||
          !instruction.getType()->isIntegerTy())
        return 0;
      ++count;
    }
  return count;
}

}  // namespace

PreservedAnalyses UnrollHashesPass::run(Function& function, FunctionAnalysisManager& analyses) {
  LLVMContext& context = function.getContext();
  LoopBudget budget;
  for (Loop* loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    const uint64_t size = loop->isInnermost() && !loop->getLoopID() ? countArithmetic(*loop) : 0;
    if (size == 0 || !budget.payFor(*loop)) continue;
    const uint64_t rounds =
        analyses.getResult<ScalarEvolutionAnalysis>(function).getSmallConstantTripCount(loop);
    if (rounds == 0 || rounds * size > kMostUnrolled) continue;
    MDNode* request = MDNode::get(context, MDString::get(context, "llvm.loop.unroll.full"));
    loop->setLoopID(makePostTransformationMetadata(context, nullptr, {}, request));
  }
  return PreservedAnalyses::all();
}

}  // namespace rl::passes
